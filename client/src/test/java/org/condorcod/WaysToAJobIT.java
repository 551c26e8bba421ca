package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.SiteRuns.assertEnded;
import static org.condorcod.SiteRuns.user;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Signals, input and large uploads, with and without an sshd and second claims. */
class WaysToAJobIT {
  private final SiteRuns runs = new SiteRuns();
  private @TempDir Path here;

  private static Pool pool(boolean sshd) {
    return sshd
        ? Pool.shared(Condor.V25, "production")
        : Pool.shared(Condor.V25, "production", "no-sshd");
  }

  @Extended
  @ParameterizedTest
  @CsvSource({
    "true, true, true",
    "true, true, false",
    "true, false, true",
    "true, false, false",
    "false, true, true",
    "false, true, false",
    "false, false, false"
  })
  void eachSignalReachesTheProgramAlone(boolean sshd, boolean secondClaims, boolean input)
      throws IOException {
    Pool pool = pool(sshd);
    Program program =
        runs.shell(
            "for name in HUP INT QUIT USR1 USR2 TERM; do trap \"echo $name\" $name; done; echo up;"
                + " while :; do sleep 0.2 || echo a child got it; done");
    try (var keyboard = new PipedOutputStream();
        CodClient cod = user(pool).signalJobs(secondClaims).build();
        Claim claim = cod.request(anySlot(pool));
        RunningProgram job =
            claim.start(input ? program.withInput(new PipedInputStream(keyboard)) : program)) {
      runs.awaitLine("up");
      for (String name : List.of("USR1", "TERM", "QUIT", "INT", "USR2", "HUP")) {
        job.signal(Signal.valueOf(name));
        runs.awaitLine(name);
      }
      job.signal(Signal.KILL);
      assertEnded(job.waitFor(), 137);
      job.signal(Signal.USR1);
    }
    assertThat(runs.printed()).isEqualTo("up\nUSR1\nTERM\nQUIT\nINT\nUSR2\nHUP\n");
    assertThat(pool.claims()).isEmpty();
  }

  @Test
  void withNoSecondClaimInputAndUploadsGoThroughSsh() throws IOException {
    Pool pool = pool(true);
    Program program =
        runs.shell("cat; wc -c <large")
            .withInput(new ByteArrayInputStream("in\n".getBytes(UTF_8)))
            .uploading(Files.write(here.resolve("large"), new byte[2_000_000]));
    try (CodClient cod = user(pool).signalJobs(false).build()) {
      assertEnded(cod.run(anySlot(pool), program), 0);
    }
    assertThat(runs.printed()).isEqualTo("in\n2000000\n");
    assertThat(pool.claims()).isEmpty();
  }

  @Extended
  @Test
  void withNoSshdEitherTheyAreRefusedBeforeTheStart() throws IOException {
    Pool pool = pool(false);
    Path seen = pool.dir().resolve("run/seen-" + System.nanoTime());
    Files.setAttribute(Files.createDirectory(seen), "unix:uid", 4202);
    Program program = runs.program("touch", "/run/" + seen.getFileName() + "/ran");
    Path large = Files.write(here.resolve("large"), new byte[2_000_000]);
    try (CodClient cod = user(pool).signalJobs(false).build()) {
      for (Program needy :
          List.of(
              program.withInput(new ByteArrayInputStream(new byte[1])), program.uploading(large))) {
        Outcome outcome = cod.run(anySlot(pool), needy);
        assertThat(outcome.failure().map(CodException::reason).orElseThrow())
            .isIn(Reason.UNSUPPORTED, Reason.JOB_CONTROL_FAILED);
        assertThat(seen).isEmptyDirectory();
        assertThat(pool.claims()).isEmpty();
      }
      assertEnded(cod.run(anySlot(pool), program), 0);
    }
    assertThat(seen.resolve("ran")).exists();
  }
}
