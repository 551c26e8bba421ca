package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.stub.FaultsTest.assertFails;
import static org.condorcod.stub.RawClient.assertRefused;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.condorcod.Claim;
import org.condorcod.ClaimKind;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SecurityTest {
  static List<Arguments> everyCrypto() {
    List<Arguments> all = new ArrayList<>();
    for (String pair :
        List.of(
            "25.14.1 AES", "25.14.1 BLOWFISH", "25.14.1 3DES", "8.8.3 BLOWFISH", "8.8.3 3DES")) {
      String[] words = pair.split(" ", -1);
      for (int on = 0; on < 4; on++) {
        all.add(Arguments.of(words[0], new Crypto(words[1], on / 2 == 1, on % 2 == 1)));
      }
    }
    return all;
  }

  @ParameterizedTest
  @MethodSource("everyCrypto")
  void acceptsTheWholeLifeCycleUnderTheSessionInAnId(String version, Crypto crypto) {
    try (StubStartd stub = StubStartd.builder().version(version).sessionInIds(crypto).start();
        RawClient owner = RawClient.of(stub);
        Sleeper sleeper = new Sleeper();
        CodClient stranger = withNoCredential()) {
      Claim claim = stranger.claim(ClaimId.parse(owner.claim()));
      assertThat(claim.kind()).isEqualTo(ClaimKind.COD);
      claim.activate(sleeper.job());
      claim.suspend();
      sleeper.awaitStopped(true);
      claim.resume();
      claim.renew();
      claim.deactivate();
      claim.release();

      assertThat(stub.claims()).isEmpty();
      assertThat(stub.requests().stream().skip(1))
          .allMatch(seen -> seen.method().equals("MATCH") && seen.crypto().equals(inUse(crypto)))
          .map(RecordedRequest::command)
          .contains("QUERY_STARTD_ADS", "CA_ACTIVATE_CLAIM", "CA_RELEASE_CLAIM");
      assertFails(claim::renew, Reason.CLAIM_NOT_FOUND);
    }
  }

  @ParameterizedTest
  @MethodSource("everyCrypto")
  void negotiatesWhatItIsToldTo(String version, Crypto crypto) {
    Map<String, String> easy =
        Map.of("SEC_CLIENT_ENCRYPTION", "OPTIONAL", "SEC_CLIENT_INTEGRITY", "OPTIONAL");
    try (StubStartd stub = StubStartd.builder().version(version).negotiate(crypto).start();
        RawClient cod = new RawClient(stub.address(), null, easy)) {
      RawClient.succeeded(cod.send("RELEASE", cod.claim()));
      assertThat(stub.requests()).map(RecordedRequest::crypto).containsOnly(inUse(crypto));
    }
  }

  @Test
  void keepsTheMannerOf88() {
    try (StubStartd stub = StubStartd.builder().version("8.8.3").sharedPort().start();
        RawClient cod = RawClient.of(stub);
        CodClient client = stub.client().build()) {
      String id = cod.claim();
      assertThat(id.matches("<127.0.0.1:\\d+>#\\d+#\\d+#[0-9a-f]{40}")).isTrue();
      assertThat(cod.query().get(0).string("CondorVersion").orElseThrow()).contains(" 8.8.3 ");
      assertRefused(
          cod.send("ACTIVATE", id, "JobKeyword = \"X\"", "Requirements = false"),
          "InvalidRequest",
          "Cannot find starter that satisfies requirements 'false'");
      client.claim(ClaimId.parse(id)).release();
      assertThat(stub.requests())
          .allMatch(seen -> seen.method().equals("FS"))
          .map(RecordedRequest::crypto)
          .containsOnly(new Crypto("3DES", true, true));
    }
  }

  @Test
  void takesNoTokenButItsOwn() {
    try (StubStartd stub = StubStartd.start();
        StubStartd other = StubStartd.start()) {
      String[] alice = stub.issueToken("alice").split("\\.", -1);
      String bobsSignature = stub.issueToken("bob").split("\\.", -1)[2];
      String mixed = alice[0] + "." + alice[1] + "." + bobsSignature;
      for (String token : List.of(other.issueToken("alice"), mixed)) {
        try (RawClient cod = new RawClient(stub.address(), token)) {
          assertFails(cod::request, Reason.AUTHENTICATION_FAILED);
          assertFails(cod::query, Reason.AUTHENTICATION_FAILED);
        }
      }
      assertThat(stub.requests()).isEmpty();
    }
  }

  @Test
  void hangsUpOnACommandWithNoHandshake() throws IOException {
    try (StubStartd stub = StubStartd.start();
        Channel channel = new Channel(connect(stub), Deadline.after(Await.PATIENCE))) {
      channel.putInt(Command.QUERY_STARTD_ADS.code());
      channel.putAd(ClassAd.parse("Requirements = true"));
      channel.endMessage();
      assertFails(channel::getInt, Reason.CONNECTION_LOST);
      assertThat(stub.requests()).isEmpty();
    }
  }

  @Test
  void recordsRequestsAndShowsNoKey() {
    try (StubStartd stub = StubStartd.start();
        CodClient cod = stub.client().build()) {
      Claim claim = cod.request(ClaimRequest.on(Target.address(stub.address())));
      claim.renew();
      String id = claim.id().reveal();
      RecordedRequest renewal =
          stub.requests().stream().filter(r -> r.ad().has("ClaimId")).findFirst().orElseThrow();

      assertThat(renewal.command()).isEqualTo("CA_RENEW_LEASE_FOR_CLAIM");
      assertThat(renewal.user()).isEqualTo(stub.user());
      assertThat(renewal.method()).isEqualTo("IDTOKENS");
      assertThat(renewal.resumed()).isTrue();
      assertThat(renewal.ad().string("ClaimId").orElseThrow().equals(id)).isTrue();
      assertThat(stub + " " + stub.requests() + stub.claims())
          .contains(claim.id().toString())
          .doesNotContain(id.substring(id.length() - 16));
    }
  }

  static SocketChannel connect(StubStartd stub) throws IOException {
    return SocketChannel.open(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), stub.address().port()));
  }

  private static CodClient withNoCredential() {
    return CodClient.builder()
        .environment(Map.of("CONDOR_CONFIG", "ONLY_ENV"))
        .setting("SEC_CLIENT_AUTHENTICATION_METHODS", "IDTOKENS")
        .build();
  }

  private static Crypto inUse(Crypto asked) {
    return asked.cipher().equals("AES") ? new Crypto("AES", true, true) : asked;
  }
}
