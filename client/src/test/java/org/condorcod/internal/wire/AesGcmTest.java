package org.condorcod.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AesGcmTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 16, 100_001})
  void bothProvidersAgreeAndNoticeAChange(int length) {
    var random = new Random(length);
    byte[] key = new byte[32];
    byte[] nonce = new byte[16];
    byte[] associated = new byte[69];
    byte[] plain = new byte[length];
    List.of(key, nonce, associated, plain).forEach(random::nextBytes);
    List<byte[]> results = new ArrayList<>();
    for (AesGcm gcm : List.of(new AesGcm.BouncyCastle(key), new AesGcm.Jdk(key))) {
      byte[] sealed = new byte[3 + length + AesGcm.TAG_BYTES];
      gcm.apply(true, nonce, associated, plain, 0, length, sealed, 3);
      results.add(sealed.clone());

      byte[] opened = new byte[length];
      assertThat(gcm.apply(false, nonce, associated, sealed, 3, sealed.length - 3, opened, 0))
          .isTrue();
      assertThat(Arrays.equals(opened, plain)).isTrue();
      sealed[3] ^= 1;
      assertThat(gcm.apply(false, nonce, associated, sealed, 3, sealed.length - 3, opened, 0))
          .isFalse();
    }
    assertThat(Arrays.equals(results.get(0), results.get(1))).isTrue();
  }
}
