package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.PATIENCE;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.client;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sendPlain;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.Fixtures.startd;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** A job lives while any client renews its lease, and ends when none does. */
class LeaseIT {
  private static final Duration LEASE = Duration.ofSeconds(3);

  /** Long enough for a watchdog's count to run out twice. */
  private static final int RENEWALS = 12;

  private final String nap = nap();

  private Claim leasedJob(CodClient cod, Pool pool) {
    Claim claim = cod.request(anySlot(pool).withLease(LEASE));
    claim.activate(Job.command("/bin/sleep", nap).build());
    return claim;
  }

  /** Renews once a second, and fails if the claim loses its job. */
  private static void keepBy(Claim claim, Runnable renewal) {
    for (int i = 0; i < RENEWALS; i++) {
      renewal.run();
      fails(
          Reason.TIMEOUT,
          () -> claim.await(Set.of(ClaimState.IDLE, ClaimState.GONE), Duration.ofSeconds(1)));
    }
  }

  private void assertAllEnds(Pool pool) {
    sleepers(nap, 0);
    Await.until("the claims to go", () -> pool.claims().isEmpty());
  }

  /** Release 1.0.0 renews with the bare command too. */
  @ParameterizedTest
  @Versions
  void aBareRenewalKeepsTheJob(Condor version) {
    Pool pool = Pool.shared(version, "as-root");
    try (CodClient cod = client(pool)) {
      Claim claim = leasedJob(cod, pool);
      keepBy(claim, () -> sendPlain(claim, CaCommand.CA_RENEW_LEASE_FOR_CLAIM));
      assertThat(sleepers(nap)).hasSize(1);
      assertThat(cod.diagnoseWithJob(startd(pool)))
          .anyMatch(finding -> finding.found().contains("any client's renewal"));
    }
    assertAllEnds(pool);
  }

  @Extended
  @Test
  void htcondorsOwnClientKeepsTheJob() {
    Pool pool = Pool.shared(Condor.V23, "as-root");
    String script =
        """
        import classad, htcondor, sys, time
        claim = htcondor.Claim(classad.ClassAd({"MyAddress": sys.argv[1], "ClaimId": sys.argv[2]}))
        for _ in range(int(sys.argv[3])):
            claim.renew()
            time.sleep(1)
        claim.renew()
        """;
    try (CodClient cod = client(pool)) {
      Claim claim = cod.request(anySlot(pool).withLease(LEASE.multipliedBy(2)));
      claim.activate(Job.command("/bin/sleep", nap).build());
      pool.run("python3", "-c", script, pool.startd(), claim.detach().reveal(), "" + RENEWALS);
      assertThat(sleepers(nap)).hasSize(1);
    }
    assertAllEnds(pool);
  }

  @Extended
  @ParameterizedTest
  @Versions
  void whereTheLogIsHiddenOnlyOurRenewalsKeepTheJobAndDoctorSaysSo(Condor version) {
    Pool pool = Pool.shared(version, "production");
    try (CodClient cod = as("coduser2", pool).build()) {
      Claim claim = leasedJob(cod, pool);
      keepBy(claim, () -> cod.claim(claim.id()).renew());
      assertThat(cod.diagnoseWithJob(startd(pool)))
          .anyMatch(
              f ->
                  f.level() == Finding.Level.WARNING
                      && f.found().contains("cannot read the startd's log"));
    }
    assertAllEnds(pool);
  }

  @Extended
  @ParameterizedTest
  @Versions
  void anExpiryCountsAfterTheLogHasBeenRotated(Condor version) throws IOException {
    try (Pool pool = Pool.start(version, "as-root");
        CodClient cod = client(pool)) {
      leasedJob(cod, pool);
      sleepers(nap, 1);
      // The startd keeps writing to the file under its new name.
      Path log = pool.dir().resolve("log/StartLog");
      Files.move(log, log.resolveSibling("StartLog.old"));
      assertAllEnds(pool);
    }
  }

  @Extended
  @ParameterizedTest
  @Versions
  void aJobEndsWhoseClaimAnotherClientReleasedFromUnderIt(Condor version) {
    Pool pool = Pool.shared(version, "as-root");
    try (CodClient cod = client(pool)) {
      Claim claim = leasedJob(cod, pool);
      sleepers(nap, 1);
      sendPlain(claim, CaCommand.CA_SUSPEND_CLAIM);
      sendPlain(claim, CaCommand.CA_RESUME_CLAIM);
      Deadline deadline = Deadline.after(PATIENCE);
      claim
          .handle()
          .locator()
          .startd(deadline)
          .call(CaCommand.CA_RELEASE_CLAIM.on(claim.id(), Vacate.FAST), deadline);
    }
    assertAllEnds(pool);
  }

  @Extended
  @ParameterizedTest
  @Versions
  void keepAliveTellsTheHandleItsLease(Condor version) {
    Pool pool = Pool.shared(version, "production");
    try (CodClient cod = as("coduser2", pool).build()) {
      Claim claim = cod.claim(cod.request(anySlot(pool).withLease(LEASE)).detach());
      claim.keepAlive(LEASE, (id, cause) -> {}).activate(Job.command("/bin/sleep", nap).build());
      keepBy(claim, () -> {});
    }
    assertAllEnds(pool);
  }

  @Extended
  @ParameterizedTest
  @Versions
  void renewalsBesideOurOwnProgramTakeNoSecondClaim(Condor version) {
    try (Pool pool = Pool.start(version, "production");
        CodClient cod = as("coduser2", pool).build();
        Claim claim = cod.request(anySlot(pool).withLease(LEASE)).keepAlive((id, cause) -> {})) {
      claim.start(Program.of("sleep", nap).inScratchFolder());
      long before = nextSequence(cod, pool);
      keepBy(claim, claim::renew);
      assertThat(nextSequence(cod, pool)).isEqualTo(before + 1);
    }
  }

  private static long nextSequence(CodClient cod, Pool pool) {
    try (Claim claim = cod.request(anySlot(pool))) {
      return claim.id().sequence();
    }
  }
}
