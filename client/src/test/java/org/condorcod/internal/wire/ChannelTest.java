package org.condorcod.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Test;

class ChannelTest {
  private static final byte[] KEY = "thirty-two bytes make an AES key".getBytes(UTF_8);
  private static final Protection AES = new Protection(Cipher.AES, KEY, true, true);

  @Test
  void readsALongAesMessageInGrowingFramesAByteAtATime() throws GeneralSecurityException {
    // Sealed by the JDK, from a counter about to wrap round, with nothing said in the clear.
    byte[] nonce = ByteBuffer.allocate(16).putInt(-3).putLong(42).array();
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    for (int i = 0; i <= 17; i++) {
      byte[] payload = new byte[1 << i];
      Arrays.fill(payload, (byte) i);
      message.writeBytes(payload);
      byte[] header = header(i == 17, payload.length + (i == 0 ? 32 : 16));
      var gcm = jdkGcm(javax.crypto.Cipher.ENCRYPT_MODE, nonce);
      gcm.updateAAD(new byte[i == 0 ? 64 : 0]);
      gcm.updateAAD(header);
      wire.writeBytes(header);
      wire.writeBytes(i == 0 ? nonce : new byte[0]);
      wire.writeBytes(gcm.doFinal(payload));
      ByteBuffer.wrap(nonce).putInt(i - 2);
    }

    Channel channel = new Tape(new ByteArrayInputStream(wire.toByteArray()), () -> 1).channel();
    channel.protect(AES, new RandomBytes(null));
    assertThat(channel.getBytes(message.size())).isEqualTo(message.toByteArray());
    assertThat(channel.hasMore()).isFalse();
  }

  @Test
  void digestsStartAfterThePreambleAndASilentDirectionIsZeros() throws GeneralSecurityException {
    Tape tape = Tape.blank();
    Channel channel = tape.channel();
    send(channel, "preamble");
    channel.restartDigests();
    send(channel, "resume");
    channel.protect(AES, new RandomBytes(null));
    channel.putInt(7);
    channel.endMessage();

    byte[] frame = tape.writes().get(2);
    var gcm = jdkGcm(javax.crypto.Cipher.DECRYPT_MODE, Arrays.copyOfRange(frame, 5, 21));
    gcm.updateAAD(MessageDigest.getInstance("SHA-256").digest(tape.writes().get(1)));
    gcm.updateAAD(new byte[32]);
    gcm.updateAAD(frame, 0, 5);
    assertThat(gcm.doFinal(frame, 21, frame.length - 21)).containsExactly(0, 0, 0, 0, 0, 0, 0, 7);
  }

  @Test
  void writesEachFrameInOnePieceAndHeldMessagesTogether() {
    Tape tape = Tape.blank();
    Channel channel = tape.channel();
    channel.putBytes(new byte[100_000]);
    channel.endMessage();
    channel.hold();
    send(channel, "a");
    send(channel, "b");
    assertThat(tape.writes()).extracting(write -> write.length).containsExactly(65_541, 34_469);
    channel.flush();
    assertThat(tape.writes().get(2)).containsExactly(1, 0, 0, 0, 2, 'a', 0, 1, 0, 0, 0, 2, 'b', 0);
  }

  @Test
  void markerAndSecretAreOneAttribute() {
    ClassAd ad =
        read(channel -> {
              channel.putInt(2);
              List.of("ZKM", "ClaimId = \"x\"", "After = 1", "", "").forEach(channel::putString);
            })
            .getAd();
    assertThat(ad.lines()).containsExactly("ClaimId = \"x\"", "After = 1");
  }

  @Test
  void aKeyHidesTheClaimIdEvenWithEncryptionOff() {
    Tape tape = Tape.blank();
    Channel channel = tape.channel();
    channel.protect(new Protection(Cipher.BLOWFISH, KEY, false, false), new RandomBytes(null));
    channel.putAd(ClassAd.builder().set("CLAIMID", "hidden").set("Other", "shown").build());
    channel.endMessage();
    assertThat(new String(tape.written(), ISO_8859_1))
        .contains("ZKM", "shown")
        .doesNotContain("hidden");
  }

  @Test
  void aNullPointerReadsAsTheEmptyString() {
    Channel channel = read(sender -> sender.putBytes(new byte[] {(byte) 0xAD, 'a', 0}));
    assertThat(List.of(channel.getString(), channel.getString())).containsExactly("", "a");
  }

  @Test
  void streamsAMessageThatIsLargerThanTheHeap() {
    Tape tape = Tape.blank();
    Channel sender = tape.channel();
    sender.putAd(ClassAd.builder().set("Padding", "x".repeat(30_000)).build());
    sender.endMessage();
    byte[] frame = tape.written();
    frame[0] = 0;
    List<InputStream> frames =
        Stream.<InputStream>generate(() -> new ByteArrayInputStream(frame)).limit(10_000).toList();
    InputStream message = new SequenceInputStream(Collections.enumeration(frames));

    Channel channel = new Tape(message, () -> Integer.MAX_VALUE).channel();
    for (int i = 0; i < 10_000; i++) {
      assertThat(channel.getAd().has("Padding")).isTrue();
    }
    assertThat(channel.bytesReceived()).isGreaterThan(256L << 20);
  }

  @Test
  void readsTheAdOfASlotWithTenThousandClaims() {
    List<String> lines =
        IntStream.range(0, 80_000)
            .mapToObj(i -> "COD" + i + "_A = \"" + "v".repeat(90) + '"')
            .toList();
    assertThat(read(sender -> sender.putAd(ClassAd.ofLines(lines))).getAd().names())
        .hasSize(80_000);
  }

  @Test
  void refusesWhatIsPastALimit() {
    assertFails(Reason.LIMIT_EXCEEDED, playing(header(true, Limits.FRAME_BYTES + 1))::getInt);
    assertFails(Reason.LIMIT_EXCEEDED, read(c -> c.putInt(Limits.AD_ATTRIBUTES + 1))::getAd);
    assertFails(
        Reason.LIMIT_EXCEEDED,
        read(c -> c.putString("x".repeat(Limits.WIRE_STRING_BYTES)))::getString);
    String line = "A = " + "1".repeat(1 << 20);
    Channel longAd =
        read(
            c -> {
              c.putInt(100);
              Collections.nCopies(Limits.WIRE_AD_CHARS >> 20, line).forEach(c::putString);
            });
    assertFails(Reason.LIMIT_EXCEEDED, longAd::getAd);
    Channel capped = read(c -> c.putBytes(new byte[200_000]));
    capped.limitMessages(100_000);
    capped.getInt();
    assertFails(Reason.LIMIT_EXCEEDED, capped::finishMessage);
  }

  @Test
  void trustsNoLengthOfAnEncryptedString() {
    for (long length : new long[] {-1, Long.MIN_VALUE, Integer.MAX_VALUE, (1L << 32) + 1}) {
      Tape tape = Tape.blank();
      Channel sender = tape.channel();
      sender.protect(AES, new RandomBytes(null));
      sender.putInt(length);
      sender.putInt(0);
      sender.endMessage();
      Channel receiver = playing(tape.written());
      receiver.protect(AES, new RandomBytes(null));
      assertFails(length < 0 ? Reason.PROTOCOL_ERROR : Reason.LIMIT_EXCEEDED, receiver::getString);
    }
  }

  @Test
  void refusesWhatIsNotCedar() {
    assertFails(Reason.PROTOCOL_ERROR, playing("HTTP/1.1 400".getBytes(UTF_8))::getInt);
    assertFails(Reason.PROTOCOL_ERROR, playing(header(false, 0))::getInt);
    assertFails(Reason.PROTOCOL_ERROR, playing(header(true, -1))::getInt);
    assertFails(Reason.PROTOCOL_ERROR, read(c -> c.putString("short"))::getInt);
    assertFails(Reason.PROTOCOL_ERROR, read(c -> c.putInt(-1))::getAd);
    Channel noAttribute =
        read(
            c -> {
              c.putInt(1);
              List.of("no equals sign", "", "").forEach(c::putString);
            });
    assertFails(Reason.PROTOCOL_ERROR, noAttribute::getAd);
    assertFails(Reason.CONNECTION_LOST, playing(header(true, 8))::getInt);
  }

  @Test
  void aNulCannotCutAStringShort() {
    assertFails(Reason.INVALID_ARGUMENT, () -> Tape.blank().channel().putString("a\0b"));
  }

  static void assertFails(Reason reason, Runnable call) {
    assertThat(catchThrowableOfType(CodException.class, call::run))
        .extracting(CodException::reason)
        .isEqualTo(reason);
  }

  /** A channel on which that message comes. */
  private static Channel read(Consumer<Channel> message) {
    Tape tape = Tape.blank();
    Channel sender = tape.channel();
    message.accept(sender);
    sender.endMessage();
    return playing(tape.written());
  }

  private static Channel playing(byte[] bytes) {
    return Tape.playing(bytes).channel();
  }

  private static void send(Channel channel, String text) {
    channel.putString(text);
    channel.endMessage();
  }

  private static byte[] header(boolean last, int length) {
    return ByteBuffer.allocate(5).put((byte) (last ? 1 : 0)).putInt(length).array();
  }

  private static javax.crypto.Cipher jdkGcm(int mode, byte[] nonce)
      throws GeneralSecurityException {
    var gcm = javax.crypto.Cipher.getInstance("AES/GCM/NoPadding");
    gcm.init(mode, new SecretKeySpec(KEY, "AES"), new GCMParameterSpec(128, nonce));
    return gcm;
  }
}
