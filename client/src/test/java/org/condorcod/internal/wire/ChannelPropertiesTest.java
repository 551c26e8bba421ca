package org.condorcod.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;

class ChannelPropertiesTest {
  record Secret(String text) {}

  record Noise(int length) {
    byte[] bytes() {
      return noise(length);
    }
  }

  @Property(tries = 150, seed = "1")
  void messagesComeBackWhateverTheProtectionAndTheSizeOfReads(
      @ForAll("messages") List<List<Object>> messages,
      @ForAll("protections") Protection protection,
      @ForAll long seed) {
    Tape tape = Tape.blank();
    Channel sender = tape.channel();
    write(sender, messages.get(0));
    sender.protect(protection, new RandomBytes(null));
    messages.forEach(message -> write(sender, message));

    Random sizes = new Random(seed);
    Channel receiver =
        new Tape(new ByteArrayInputStream(tape.written()), () -> 1 + sizes.nextInt(40)).channel();
    expect(receiver, messages.get(0));
    receiver.protect(protection, new RandomBytes(null));
    messages.forEach(message -> expect(receiver, message));
    assertThat(receiver.bytesReceived()).isEqualTo(sender.bytesSent());
  }

  @Property(tries = 300, seed = "2")
  void aChangedBitNeverGetsPastAnIntegrityCheck(@ForAll Cipher cipher, @ForAll long seed) {
    Protection protection =
        new Protection(cipher, noise(cipher == Cipher.AES ? 32 : 24), true, true);
    Tape tape = Tape.blank();
    Channel sender = tape.channel();
    sender.protect(protection, new RandomBytes(null));
    write(sender, List.of("release it"));
    byte[] bytes = tape.written();
    Random random = new Random(seed);
    // The MAC of the older ciphers leaves out the flag that ends a message.
    int first = cipher == Cipher.AES ? 0 : 1;
    bytes[first + random.nextInt(bytes.length - first)] ^= (byte) (1 << random.nextInt(8));

    Channel receiver = Tape.playing(bytes).channel();
    receiver.protect(protection, new RandomBytes(null));
    assertThatThrownBy(receiver::getString).isInstanceOf(CodException.class);
  }

  @Provide
  Arbitrary<Protection> protections() {
    Arbitrary<Boolean> flag = Arbitraries.of(true, false);
    return Combinators.combine(Arbitraries.of(Cipher.class), flag, flag)
        .as((cipher, e, i) -> new Protection(cipher, noise(cipher == Cipher.AES ? 32 : 16), e, i));
  }

  @Provide
  Arbitrary<List<List<Object>>> messages() {
    Arbitrary<String> text =
        Arbitraries.strings().withCharRange('\u0001', '\ud7ff').ofMaxLength(60);
    Arbitrary<ClassAd> ads =
        Arbitraries.strings()
            .alpha()
            .map(value -> ClassAd.builder().set("A", value).set("claimid", value).build());
    Arbitrary<Object> value =
        Arbitraries.oneOf(
            Arbitraries.longs(),
            text,
            text.map(Secret::new),
            ads,
            Arbitraries.of(1, 7, 65_535, 65_536, 65_537).map(Noise::new));
    return value.list().ofMinSize(1).ofMaxSize(4).list().ofMinSize(1).ofMaxSize(3);
  }

  private static void write(Channel channel, List<Object> message) {
    for (Object value : message) {
      if (value instanceof Long number) {
        channel.putInt(number);
      } else if (value instanceof String text) {
        channel.putString(text);
      } else if (value instanceof Secret secret) {
        channel.putSecret(secret.text());
      } else if (value instanceof ClassAd ad) {
        channel.putAd(ad);
      } else {
        channel.putBytes(((Noise) value).bytes());
      }
    }
    channel.endMessage();
  }

  private static void expect(Channel channel, List<Object> message) {
    for (Object value : message) {
      if (value instanceof Long) {
        assertThat(channel.getInt()).isEqualTo(value);
      } else if (value instanceof String) {
        assertThat(channel.getString()).isEqualTo(value);
      } else if (value instanceof Secret secret) {
        assertThat(channel.getSecret()).isEqualTo(secret.text());
      } else if (value instanceof ClassAd) {
        assertThat(channel.getAd()).isEqualTo(value);
      } else {
        Noise noise = (Noise) value;
        assertThat(channel.getBytes(noise.length())).isEqualTo(noise.bytes());
      }
    }
    assertThat(channel.hasMore()).isFalse();
    channel.finishMessage();
  }

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }
}
