package org.condorcod.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every other test of a real pool trusts this fixture. */
class PoolIT {
  private static final String REQUEST =
      """
      import sys, classad, htcondor
      htcondor.Claim(classad.ClassAd({"MyAddress": sys.argv[1]})).requestCOD()
      """;

  @ParameterizedTest
  @EnumSource
  void runsTheVersionAskedFor(Condor version) {
    assertThat(Pool.shared(version).run("condor_status", "-af", "CondorVersion"))
        .startsWith("$CondorVersion: " + version.major() + ".");
  }

  @Test
  void showsClaimsUntilTheStartdRestartsAndLeavesNothingBehind() {
    ProcessHandle startd;
    Path dir;
    try (Pool pool =
        Pool.start(Condor.V23, "token", "STARTD.SEC_WRITE_AUTHENTICATION_METHODS=FS")) {
      pool.run("python3", "-c", REQUEST, pool.startd());
      assertThat(pool.claims())
          .singleElement()
          .satisfies(claim -> assertThat(claim).containsEntry("ClaimState", "Idle"));

      pool.restart("STARTD");
      assertThat(pool.claims()).isEmpty();
      startd = pool.daemon("STARTD").orElseThrow();
      dir = pool.dir();
    }
    assertThat(startd.isAlive()).isFalse();
    assertThat(dir).doesNotExist();
  }
}
