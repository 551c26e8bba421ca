package org.condorcod.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.internal.wire.ChannelTest.assertFails;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Waits on a peer that neither writes nor reads. */
@Timeout(60)
class SocketTransportTest {
  private SocketChannel peer;
  private Channel channel;

  @BeforeEach
  void connect() throws IOException {
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      channel = new Channel(SocketChannel.open(server.getLocalAddress()), Deadline.never());
      peer = server.accept();
    }
  }

  @AfterEach
  void hangUp() throws IOException {
    channel.close();
    peer.close();
  }

  static Stream<Named<Consumer<Channel>>> waits() {
    return Stream.of(
        Named.of("reading", Channel::getInt),
        Named.of(
            "writing",
            channel -> {
              while (true) {
                channel.putBytes(new byte[1 << 20]);
              }
            }));
  }

  @ParameterizedTest
  @MethodSource("waits")
  void endsAtTheDeadline(Consumer<Channel> wait) {
    Deadline deadline = Deadline.after(Duration.ofMillis(100));
    channel.deadline(deadline);
    assertFails(Reason.TIMEOUT, () -> wait.accept(channel));
    assertThat(deadline.expired()).isTrue();
  }

  @ParameterizedTest
  @MethodSource("waits")
  void endsOnInterrupt(Consumer<Channel> wait) throws Exception {
    cancel(wait, Thread::interrupt);
  }

  @ParameterizedTest
  @MethodSource("waits")
  void endsOnClose(Consumer<Channel> wait) throws Exception {
    cancel(wait, thread -> channel.close());
  }

  @Test
  void awaitsInputWithoutConsumingIt() throws IOException {
    assertThat(channel.awaitInput(Duration.ofMillis(10))).isFalse();
    peer.write(ByteBuffer.wrap(new byte[] {1, 0, 0, 0, 2, 'a', 0}));
    assertThat(channel.awaitInput(Duration.ofMinutes(1))).isTrue();
    assertThat(channel.getString()).isEqualTo("a");
    channel.finishMessage();
    peer.close();
    assertThat(channel.awaitInput(Duration.ofMinutes(1))).isTrue();
    assertFails(Reason.CONNECTION_LOST, channel::getInt);
  }

  private void cancel(Consumer<Channel> wait, Consumer<Thread> how) throws Exception {
    FutureTask<Void> call =
        new FutureTask<>(() -> assertFails(Reason.CANCELLED, () -> wait.accept(channel)), null);
    Thread thread = new Thread(call);
    thread.start();
    Await.until(
        "the thread to wait",
        () ->
            Stream.of(thread.getStackTrace())
                .map(StackTraceElement::getMethodName)
                .anyMatch(name -> name.equals("readWithin") || name.equals("writeAsPeerReads")));
    how.accept(thread);
    call.get();
  }
}
