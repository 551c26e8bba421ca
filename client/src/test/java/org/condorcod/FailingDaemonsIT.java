package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.SiteRuns.assertEnded;
import static org.condorcod.SiteRuns.user;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Starters;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** What {@code run} reports when the daemons go away under its program. */
@Extended
class FailingDaemonsIT {
  private final SiteRuns runs = new SiteRuns();
  private final String nap = nap();

  /** The lease is far longer than the test waits, so it is not what ends the job. */
  @ParameterizedTest
  @Versions
  void aKilledStarterLeavesNoStatusAndNoJob(Condor version) throws Exception {
    Pool pool = Pool.shared(version, "production");
    try (CodClient cod = user(pool).build()) {
      var run = start(cod, anySlot(pool).withLease(Duration.ofHours(1)), "sleep " + nap);
      Starters.above(sleepers(nap, 1).get(0)).destroyForcibly();
      assertUnknown(await(run));
    }
    sleepers(nap, 0);
    assertThat(pool.claims()).isEmpty();
  }

  @Test
  void aMachineThatIsSwitchedOffLeavesNoStatus() throws Exception {
    Pool pool = Pool.start(Condor.V25, "production");
    try (CodClient cod = user(pool).timeout(Duration.ofSeconds(10)).build()) {
      CompletableFuture<Outcome> run;
      try (pool) {
        run = start(cod, anySlot(pool).withLease(Duration.ofSeconds(8)), "sleep " + nap);
      }
      Outcome outcome = await(run);
      assertThat(outcome.exitStatus()).isEmpty();
      assertThat(outcome.failure().orElseThrow()).hasMessageContaining("lease has run out");
    }
  }

  @ParameterizedTest
  @Versions
  void aRestartThatWaitsForTheJobKeepsItsStatus(Condor version) throws Exception {
    try (Pool pool = Pool.start(version, "production");
        CodClient cod = user(pool).build()) {
      String script = "until [ -e /run/go ]; do sleep 0.2; done; echo whole; exit 4";
      var run = start(cod, anySlot(pool), script);
      pool.run("condor_restart");
      Await.until("the startd to begin its shutdown", () -> startLog(pool).contains("SIGTERM"));
      Files.createFile(pool.dir().resolve("run/go"));
      assertEnded(await(run), 4);
    }
    assertThat(runs.printed()).isEqualTo("up\nwhole\n");
  }

  private CompletableFuture<Outcome> start(CodClient cod, ClaimRequest request, String script) {
    Program program = runs.shell("echo up; " + script).withTimeLimit(Duration.ofHours(1));
    var run = CompletableFuture.supplyAsync(() -> cod.run(request, program));
    runs.awaitLine("up");
    return run;
  }

  private static Outcome await(CompletableFuture<Outcome> run) throws Exception {
    return run.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  private static void assertUnknown(Outcome outcome) {
    assertThat(outcome.exitStatus()).isEmpty();
    CodException failure = outcome.failure().orElseThrow();
    assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(Reason.OUTCOME_UNKNOWN);
  }

  private static String startLog(Pool pool) {
    try {
      return Files.readString(pool.dir().resolve("log/StartLog"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
