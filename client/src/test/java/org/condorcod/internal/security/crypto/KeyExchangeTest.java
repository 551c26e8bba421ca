package org.condorcod.internal.security.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import org.condorcod.error.Reason;
import org.condorcod.internal.security.Cod;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.RandomBytes;
import org.junit.jupiter.api.Test;

class KeyExchangeTest {
  private final KeyExchange ours = new KeyExchange(new RandomBytes(null));

  @Test
  void bothSidesReachTheSameKey() {
    KeyExchange theirs = new KeyExchange(new RandomBytes(null));
    assertThat(ours.sessionKey(theirs.publicKey(), Cipher.AES))
        .hasSize(32)
        .isEqualTo(theirs.sessionKey(ours.publicKey(), Cipher.AES));
  }

  @Test
  void refusesWhatIsNotAPointOnTheCurve() {
    byte[] offCurve =
        Base64.getDecoder().decode(new KeyExchange(new RandomBytes(null)).publicKey());
    offCurve[64] ^= 1;
    for (String key :
        List.of("", "AA==", "AAAA", "A", Base64.getEncoder().encodeToString(offCurve))) {
      Cod.failure(Reason.PROTOCOL_ERROR, () -> ours.sessionKey(key, Cipher.AES));
    }
  }
}
