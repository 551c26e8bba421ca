package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.condorcod.stub.FaultsTest.assertFails;
import static org.condorcod.stub.RawClient.succeeded;
import static org.condorcod.stub.SecurityTest.connect;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.stub.internal.StubLimits;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class LimitsTest {
  private static final Duration FOR_EVER = Duration.ofDays(1);

  @Test
  void hangsUpOnAnIdleConnection() throws IOException {
    try (StubStartd stub = StubStartd.builder().timeout(Duration.ofMillis(100)).start();
        SocketChannel idle = connect(stub)) {
      assertThat(idle.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
  }

  @Test
  void hangsUpOnOneConnectionTooManyAndRecovers() throws IOException {
    try (StubStartd stub = StubStartd.builder().timeout(FOR_EVER).start();
        RawClient cod = RawClient.of(stub)) {
      List<SocketChannel> held = new ArrayList<>();
      while (held.size() <= StubLimits.CONNECTIONS) {
        held.add(connect(stub));
      }
      assertThat(held.get(StubLimits.CONNECTIONS).read(ByteBuffer.allocate(1))).isEqualTo(-1);
      for (SocketChannel socket : held) {
        socket.close();
      }
      Await.until("the stub to serve again", () -> answers(cod));
    }
  }

  @Test
  void hangsUpOnALargeMessageFromAStranger() throws IOException {
    try (StubStartd stub = StubStartd.builder().timeout(FOR_EVER).start();
        Channel channel = new Channel(connect(stub), Deadline.after(Await.PATIENCE))) {
      Runnable unending =
          () -> {
            channel.putInt(Command.DC_AUTHENTICATE.code());
            channel.putInt(1);
            channel.putString("X = " + "1".repeat(2 * StubLimits.HANDSHAKE_BYTES));
            channel.endMessage();
            channel.getInt();
          };
      assertFails(unending, Reason.CONNECTION_LOST);
    }
  }

  @Test
  void takesTheLargestJobButNoMoreAndForgetsOldRequests() {
    try (StubStartd stub = StubStartd.start();
        RawClient cod = RawClient.of(stub)) {
      String id = cod.claim();
      String large = "X = \"" + "x".repeat(Limits.JOB_BYTES) + "\"";
      for (int i = 0; i < 6; i++) {
        succeeded(cod.send("RENEW", id, large));
      }
      assertThat(stub.requests()).hasSize(StubLimits.RECORD_BYTES / Limits.JOB_BYTES - 1);
      assertThatThrownBy(() -> cod.send("RELEASE", id, large, "Y" + large, "Z" + large))
          .isInstanceOf(CodException.class);
      assertThat(stub.claims()).hasSize(1);
    }
  }

  @Test
  void survivesMalformedAndDeepExpressions() {
    try (StubStartd stub = StubStartd.start();
        RawClient cod = RawClient.of(stub)) {
      for (String bad : List.of("1 +", "(".repeat(50_000) + "1" + ")".repeat(50_000))) {
        assertThatThrownBy(() -> cod.request("Requirements = " + bad))
            .isInstanceOf(CodException.class);
      }
      assertThat(cod.request("Requirements = A", "A = A").string("Result")).contains("Failure");
      assertThat(stub.claims()).isEmpty();
    }
  }

  @Test
  void holdsTenThousandSlots() {
    var builder = StubStartd.builder().slots(10_000).attribute("OpSys", Expr.of("WINDOWS"));
    try (StubStartd stub = builder.start();
        RawClient cod = RawClient.of(stub)) {
      cod.claim("Requirements = SlotID == 10000");
      assertThat(cod.query("Projection = \"Name\"")).hasSize(10_000);
      assertThat(cod.query("Requirements = NumCODClaims > 0", "Projection = \"Name OpSys\""))
          .containsExactly(ClassAd.parse("Name = \"slot10000@localhost\"\nOpSys = \"WINDOWS\""));
    }
  }

  @Test
  void namesABadSetting() {
    StubStartd.Builder builder = StubStartd.builder();
    try (StubStartd stub = builder.start()) {
      List<Runnable> mistakes =
          List.of(
              () -> builder.slots(0),
              () -> builder.slots(StubLimits.SLOTS + 1),
              () -> builder.port(65_536),
              () -> builder.version("25"),
              () -> builder.timeout(Duration.ZERO),
              () -> builder.negotiate(new Crypto("ROT13", true, true)),
              () -> StubStartd.builder().port(stub.address().port()).start(),
              () -> builder.version("8.8.3").sessionInIds(new Crypto("aes", true, true)).start(),
              () -> builder.setting("A B", "1"),
              () -> builder.setting("A", "\0"),
              () -> stub.issueToken("a\"b"),
              () -> stub.advance(Duration.ofSeconds(-1)));
      mistakes.forEach(mistake -> assertFails(mistake, Reason.INVALID_ARGUMENT));
    }
  }

  @Test
  void freesItsPortAndThreadsWhenClosed() {
    int port;
    try (StubStartd stub = StubStartd.start();
        RawClient cod = RawClient.of(stub)) {
      port = stub.address().port();
      cod.claim();
    }
    StubStartd.builder().port(port).start().close();
    Await.until(
        "its threads to end",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(t -> t.getName().equals("stub-startd-" + port)));
  }

  private static boolean answers(RawClient cod) {
    try {
      return cod.query().size() == 2;
    } catch (CodException stillFull) {
      return false;
    }
  }
}
