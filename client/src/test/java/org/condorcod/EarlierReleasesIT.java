package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.PATIENCE;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.client;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Set;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** Jobs that earlier releases started stay under our control. Their ads are recordings. */
class EarlierReleasesIT {
  private final String nap = nap();
  private Pool pool;

  private CodClient connect(Condor version) {
    pool = Pool.shared(version, "as-root");
    return client(pool);
  }

  /** Sends a recorded activation with none of today's additions. */
  private void replay(String name, Claim on, Claim about, int lease) throws IOException {
    String text;
    try (InputStream in = getClass().getResourceAsStream("earlier/" + name + ".ad")) {
      text = new String(in.readAllBytes(), UTF_8);
    }
    // The key is part of the format: it names the watchdog and the stand-in.
    long number = about.id().sequence();
    String key = number + "." + Integer.toHexString(about.id().toString().hashCode());
    ClassAd ad =
        ClassAd.parse(
            text.replace("@KEY@", key)
                .replace("@CLAIM@", "" + number)
                .replace("@OWN@", "" + on.id().sequence())
                .replace("@LEASE@", "" + lease)
                .replace("@NAP@", nap)
                .replace("@FOLDER@", pool.newFolder().toString()));
    ClassAd.Builder sent =
        ad.toBuilder()
            .set("HasJobAd", true)
            .set("JobUniverse", 5)
            .set("Owner", "coduser")
            .set("User", "coduser@pool.test");
    Deadline deadline = Deadline.after(PATIENCE);
    on.handle()
        .locator()
        .startd(deadline)
        .call(CaCommand.CA_ACTIVATE_CLAIM.on(on.id(), sent), deadline);
  }

  private void assertObeys(Claim claim, ProcessHandle job) {
    claim.suspend();
    assertThat(Processes.isStopped(job)).isTrue();
    assertThat(claim.info().orElseThrow().state()).isEqualTo(ClaimState.SUSPENDED);
    claim.resume();
    assertThat(Processes.isStopped(job)).isFalse();
    claim.renew();
    claim.release();
    assertThat(sleepers(nap)).isEmpty();
    Await.until("the claims to go", () -> pool.claims().isEmpty());
  }

  @ParameterizedTest
  @Extended
  @Versions
  void aWatchdogOf110HearsOurRenewals(Condor version) throws IOException {
    try (CodClient cod = connect(version)) {
      Claim claim = cod.claim(cod.request(anySlot(pool)).id());
      replay("activate-1.1.0", claim, claim, 5);
      ProcessHandle job = sleepers(nap, 1).get(0);
      for (int i = 0; i < 8; i++) {
        claim.renew();
        fails(
            Reason.TIMEOUT,
            () -> claim.await(Set.of(ClaimState.IDLE, ClaimState.GONE), Duration.ofSeconds(1)));
      }
      assertObeys(claim, job);
    }
  }

  @Extended
  @ParameterizedTest
  @Versions
  void aStandInOf110IsSeenAndEnded(Condor version) throws IOException {
    try (CodClient cod = connect(version)) {
      ClaimRequest slot1 = anySlot(pool).requiring(Expr.parse("SlotID == 1"));
      Claim claim = cod.claim(cod.request(slot1).id());
      replay("activate-1.1.0", claim, claim, 600);
      ProcessHandle job = sleepers(nap, 1).get(0);
      claim.suspend();
      Claim standIn = cod.request(slot1);
      replay("stand-in-1.1.0", standIn, claim, 600);
      standIn.handle().commands().renewClaim();
      Await.until("the job to continue", () -> !Processes.isStopped(job));
      assertThat(claim.info().orElseThrow().state()).isEqualTo(ClaimState.RUNNING);
      assertObeys(claim, job);
    }
  }

  /** That release stopped a job's processes, and told the startd nothing. */
  @Extended
  @ParameterizedTest
  @Versions
  void aJobThat100RanAndSuspendedObeys(Condor version) throws IOException {
    try (CodClient cod = connect(version)) {
      Claim claim = cod.claim(cod.request(anySlot(pool)).id());
      replay("run-1.0.0", claim, claim, 600);
      ProcessHandle job = sleepers(nap, 1).get(0);
      Exit.of(new ProcessBuilder("sh", "-c", "kill -STOP " + job.pid())).outOrFail();
      Await.until("the job to stop", () -> Processes.isStopped(job));
      claim.resume();
      assertThat(Processes.isStopped(job)).isFalse();
      assertObeys(claim, job);
    }
  }
}
