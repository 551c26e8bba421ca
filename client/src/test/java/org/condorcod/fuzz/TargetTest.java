package org.condorcod.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TargetTest {
  /** A fuzzer whose seeds are refused spends its time on the first error message. */
  @ParameterizedTest
  @EnumSource
  void seedsAreAccepted(Target target) {
    assertThat(target.seeds()).allMatch(seed -> target.accepts(seed.getBytes(ISO_8859_1)));
  }
}
