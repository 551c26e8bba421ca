package org.condorcod.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Target;
import org.condorcod.id.DaemonAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** Every other test of a real pool trusts this fixture. */
class PoolIT {
  private static final String REQUEST =
      """
      import sys, classad, htcondor
      htcondor.Claim(classad.ClassAd({"MyAddress": sys.argv[1]})).requestCOD()
      """;

  @ParameterizedTest
  @Versions
  void runsTheVersionAskedFor(Condor version) {
    assertThat(Pool.shared(version).run("condor_status", "-af", "CondorVersion"))
        .startsWith("$CondorVersion: " + version.major() + ".");
  }

  @ParameterizedTest
  @Versions({
    "V23, busybox, sh --help; tar --help; awk --help; sed --help; grep --help, BusyBox v, 5",
    "V25, busybox, sh --help; tar --help; awk --help; sed --help; grep --help, BusyBox v, 5",
    "V23, rust-coreutils, readlink -f /bin/cat; ls /usr/bin/dd -l, /coreutils, 2",
    "V25, rust-coreutils, readlink -f /bin/cat; ls /usr/bin/dd -l, /coreutils, 2",
    "V23, no-sshd, ls /usr/sbin/sshd, No such file, 1",
    "V25, no-sshd, ls /usr/sbin/sshd, No such file, 1"
  })
  @Extended
  void changesTheProgramsOfJobsAlone(
      Condor version, String conf, String script, String sign, int lines) throws IOException {
    String command = "exec 2>&1; " + script + "; exit 0";
    for (String site : List.of("token", "production")) {
      try (Pool pool = Pool.start(version, site, conf)) {
        assertThat(outputOfAJob(pool, command))
            .as(site)
            .filteredOn(line -> line.contains(sign))
            .hasSize(lines);
        assertThat(pool.run("sh", "-c", command)).doesNotContain(sign);
      }
    }
  }

  /** The pool's /run is the one folder that this test and a job in production both see. */
  private static List<String> outputOfAJob(Pool pool, String command) throws IOException {
    Path out = pool.dir().resolve("run/out");
    try (CodClient cod =
            CodClient.builder()
                .environment(pool.environment())
                .tokenFile(pool.token("coduser"))
                .timeout(Await.PATIENCE)
                .build();
        Claim claim =
            cod.request(ClaimRequest.on(Target.address(DaemonAddress.parse(pool.startd()))))) {
      claim.activate(
          Job.command("/bin/sh", "-c", "(" + command + ") >/run/new; mv /run/new /run/out")
              .build());
      Await.until("the job's output", () -> Files.exists(out));
    }
    return Files.readAllLines(out);
  }

  @Test
  @Extended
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
