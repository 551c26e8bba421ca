package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.PATIENCE;
import static org.condorcod.Fixtures.client;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;

import java.util.List;
import java.util.Map;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** A schedd's claim, driven by its id alone; and what COD jobs do to the batch job. */
class BatchClaimIT {
  private static final String PRIVATE_IDS =
      """
      try:
          import htcondor2 as htcondor
      except ImportError:
          import htcondor
      for ad in htcondor.Collector().query(htcondor.AdTypes.StartdPrivate):
          print(ad.get("Capability") or ad.get("ClaimId"))
      """;

  private static List<ProcessHandle> submit(Pool pool, String nap) {
    pool.run(
        "condor_submit",
        "executable=/bin/sleep",
        "arguments=" + nap,
        "transfer_executable=false",
        "initialdir=" + pool.newFolder(),
        "/dev/null",
        "-queue",
        "1");
    return sleepers(nap, 1);
  }

  private static String busySlot(Pool pool, String attribute) {
    return pool.run(
            "condor_status",
            "-direct",
            pool.startd(),
            "-constraint",
            "State == \"Claimed\"",
            "-af",
            attribute)
        .strip();
  }

  /** A private ad holds a slot's id only until the slot is claimed, so ask for it before. */
  private static List<ClaimId> offeredIds(Pool pool) {
    Await.until("both slots", () -> pool.run("python3", "-c", PRIVATE_IDS).lines().count() == 2);
    return pool.run("python3", "-c", PRIVATE_IDS).lines().map(ClaimId::parse).toList();
  }

  private static ClaimId claimed(Pool pool, List<ClaimId> offered) {
    String claimed = busySlot(pool, "PublicClaimId");
    return offered.stream().filter(id -> id.toString().equals(claimed)).findAny().orElseThrow();
  }

  @ParameterizedTest
  @Versions({"V23,AES", "V23,3DES", "V25,AES", "V25,3DES"})
  void isDrivenByItsIdAlone(Condor version, String cipher) {
    // This client has no configuration, and a method that the pool does not offer.
    try (Pool pool = Pool.start(version, "batch", "SEC_DEFAULT_CRYPTO_METHODS = " + cipher);
        CodClient cod =
            CodClient.builder()
                .environment(Map.of("CONDOR_CONFIG", "ONLY_ENV"))
                .setting("SEC_CLIENT_AUTHENTICATION_METHODS", "CLAIMTOBE")
                .timeout(PATIENCE)
                .build()) {
      List<ClaimId> offered = offeredIds(pool);
      assertThat(fails(Reason.CLAIM_NOT_FOUND, () -> cod.claim(offered.get(0)).release()))
          .hasMessageContaining("next claimant");
      ProcessHandle job = submit(pool, nap()).get(0);
      ClaimId id = claimed(pool, offered);
      Claim claim = cod.claim(id);
      assertThat(claim.kind()).isEqualTo(ClaimKind.BATCH);
      assertThat(fails(Reason.BATCH_CLAIM, claim::release))
          .hasMessageContainingAll("Claim.evenIfBatchJobRuns", "batch claim on slot");
      fails(Reason.BATCH_CLAIM, claim::renew);
      fails(Reason.WRONG_STATE, claim::resume);

      claim.evenIfBatchJobRuns().suspend();
      Await.until("the job to stop", () -> Processes.isStopped(job));
      claim.resume();
      Await.until("the job to go on", () -> !Processes.isStopped(job));

      claim.release();
      Await.until("the job to end", () -> !job.isAlive());
      assertThat(busySlot(pool, "PublicClaimId")).isNotEqualTo(id.toString());
      assertThat(fails(Reason.CLAIM_NOT_FOUND, () -> cod.claim(id).release()))
          .hasMessageContaining("stale");
    }
  }

  @ParameterizedTest
  @Versions
  void batchJobOnDynamicSlotWaitsWhileTheCodJobRuns(Condor version) {
    try (Pool pool = Pool.start(version, "batch", "partitionable");
        CodClient cod = client(pool)) {
      ProcessHandle batchJob = submit(pool, nap()).get(0);
      String dynamicSlot = busySlot(pool, "Name");
      try (Claim claim = cod.request(ClaimRequest.on(Target.name(dynamicSlot)))) {
        assertThat(claim.info().orElseThrow().slot()).startsWith("slot1_");
        claim.activate(Job.keyword("NAP"));
        Await.until("the batch job to stop", () -> Processes.isStopped(batchJob));
        claim.suspend();
        Await.until("the batch job to go on", () -> !Processes.isStopped(batchJob));
        claim.resume();
        Await.until("the batch job to stop again", () -> Processes.isStopped(batchJob));
      }
      Await.until("the batch job to go on", () -> !Processes.isStopped(batchJob));
    }
  }

  @ParameterizedTest
  @Versions
  void isDeactivated(Condor version) {
    try (Pool pool = Pool.start(version, "batch");
        CodClient cod = client(pool)) {
      List<ClaimId> offered = offeredIds(pool);
      ProcessHandle job = submit(pool, nap()).get(0);
      cod.claim(claimed(pool, offered)).evenIfBatchJobRuns().deactivate(Vacate.FAST);
      Await.until("the job to end", () -> !job.isAlive());
    }
  }
}
