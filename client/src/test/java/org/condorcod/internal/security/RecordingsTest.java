package org.condorcod.internal.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.RandomBytes;
import org.condorcod.internal.wire.Tape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The client against what a real 8.8.3 startd sent, and beside what its own client sent. */
class RecordingsTest {
  private static final DaemonAddress STARTD = DaemonAddress.parse("127.0.0.1:9618");

  private record Recorded(List<byte[]> fromClient, List<byte[]> fromStartd) {}

  @ParameterizedTest
  @CsvSource({
    "wire-3des.txt, 3DES, 0, CA_REQUEST_CLAIM, ClaimId",
    "wire-3des.txt, 3DES, 1, CA_RELEASE_CLAIM, LastClaimState",
    "wire-blowfish.txt, BLOWFISH, 0, CA_REQUEST_CLAIM, ClaimId",
    "wire-blowfish.txt, BLOWFISH, 1, CA_RELEASE_CLAIM, LastClaimState"
  })
  void saysWhatTheOriginalToolSaid(
      String file, String cipher, int connection, String command, String replyAttribute)
      throws IOException {
    Recorded recorded = load(file).get(connection);
    Tape tape = Tape.playing(join(recorded.fromStartd()));
    Link link = negotiate(tape);
    Peer peer = link.session().peer();
    assertThat(peer).isEqualTo(new Peer(peer.user(), peer.version(), "FS", cipher, true, true));
    assertThat(peer.user()).contains("@");
    assertThat(peer.version()).contains("8.8.3");
    assertThat(link.session().confirmable()).isFalse();

    Channel original = Tape.playing(recorded.fromClient().get(3)).channel();
    link.session().protect(original, new RandomBytes(null));
    ClassAd request = original.getAd();
    assertThat(request.string("Command")).contains(command);
    link.channel().putAd(request);
    link.channel().endMessage();
    assertThat(Arrays.mismatch(afterOffer(tape.writes()), afterOffer(recorded.fromClient())))
        .as("the first byte that differs")
        .isEqualTo(-1);

    ClassAd reply = link.channel().getAdMessage();
    assertThat(reply.string("Result")).contains("Success");
    assertThat(reply.string(replyAttribute)).isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"wire-default-fs.txt", "wire-default-fs-shared-port.txt"})
  void readsAPlainReplyThatSpansFrames(String file) throws IOException {
    List<byte[]> chunks = load(file).get(0).fromStartd();
    Channel channel =
        Tape.playing(join(chunks.subList(chunks.size() - 2, chunks.size()))).channel();
    assertThat(channel.getAdMessage().names()).hasSizeGreaterThan(140).contains("ClaimId");
  }

  /** Only a client that leaves authentication optional gets this answer, which we never do. */
  @Test
  void requiresAuthenticationSoThatItDoesNotComeLate() throws IOException {
    Tape tape = Tape.playing(join(load("wire-default-fs.txt").get(0).fromStartd()));
    assertThat(Cod.failure(Reason.SECURITY_MISMATCH, () -> negotiate(tape)))
        .contains("turns off authentication");
    assertThat(new String(tape.written(), UTF_8)).contains("Authentication = \"REQUIRED\"");
  }

  private static Link negotiate(Tape tape) {
    Policy policy = new Policy(Cod.config(), null, Cod.RANDOM);
    return new Handshakes(
            policy, (to, by) -> tape.channel(), STARTD, Command.CA_AUTH_CMD, Cod.soon())
        .negotiate(HandshakeMode.RUN, null);
  }

  private static List<Recorded> load(String file) throws IOException {
    List<Recorded> connections = new ArrayList<>();
    try (InputStream in = RecordingsTest.class.getResourceAsStream("condor-8.8/" + file)) {
      for (String text :
          new String(Objects.requireNonNull(in).readAllBytes(), UTF_8).split("\n\n+", -1)) {
        connections.add(new Recorded(chunks(text, "C>S "), chunks(text, "S>C ")));
      }
    }
    return connections;
  }

  private static List<byte[]> chunks(String text, String direction) {
    return text.lines()
        .filter(line -> line.startsWith(direction))
        .map(line -> HexFormat.of().parseHex(line.substring(direction.length())))
        .toList();
  }

  private static byte[] afterOffer(List<byte[]> chunks) {
    return join(chunks.subList(1, chunks.size()));
  }

  private static byte[] join(List<byte[]> chunks) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    chunks.forEach(all::writeBytes);
    return all.toByteArray();
  }
}
