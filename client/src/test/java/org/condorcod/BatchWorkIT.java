package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.ClaimState.GONE;
import static org.condorcod.ClaimState.IDLE;
import static org.condorcod.ClaimState.RUNNING;
import static org.condorcod.ClaimState.SUSPENDED;
import static org.condorcod.Fixtures.PATIENCE;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.Fixtures.startd;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** A machine goes back to its batch work whenever no COD job runs. The processes are the proof. */
@Extended
class BatchWorkIT {
  private static final Map<Condor, List<ProcessHandle>> BATCH_JOBS = new EnumMap<>(Condor.class);

  private Pool pool;
  private List<ProcessHandle> batchJobs;

  /** A site's pool, with a batch job on each of its two slots. */
  private CodClient busyPool(Condor version) {
    pool = Pool.shared(version, "production", "batch", "# " + getClass().getSimpleName() + "\n");
    batchJobs = BATCH_JOBS.computeIfAbsent(version, key -> new ExecuteMachine(pool).batchJobs(2));
    return as("coduser2", pool).build();
  }

  private void awaitStoppedBatchJobs(int count) {
    Await.until(
        count + " stopped batch jobs",
        () -> batchJobs.stream().filter(Processes::isStopped).count() == count);
    assertThat(batchJobs).allMatch(ProcessHandle::isAlive);
  }

  private void assertAllGivenBack(String nap) {
    Await.until("the claims to go", () -> pool.claims().isEmpty());
    assertThat(sleepers(nap)).isEmpty();
    awaitStoppedBatchJobs(0);
  }

  @ParameterizedTest
  @Versions
  @SuppressWarnings("try") // The disturbance only needs closing.
  void workersYieldToBatchJobsWhileTheStartdStutters(Condor version) throws Exception {
    String nap = nap();
    try (CodClient cod = busyPool(version);
        CodClient other = as("coduser2", pool).build();
        var unused = new ExecuteMachine(pool).disturbStartd()) {
      List<Claim> workers =
          cod.request(anySlot(pool).withLease(Duration.ofMinutes(5)), Spread.of(4));
      workers.forEach(worker -> worker.activate(Job.command("/bin/sleep", nap).build()));
      List<ProcessHandle> jobs = sleepers(nap, 4);
      ClaimQuery all = ClaimQuery.on(startd(pool));
      Claim first = other.claim(workers.get(0).id());
      for (int cycle = 0; cycle < 2; cycle++) {
        awaitStoppedBatchJobs(2);
        fails(Reason.TIMEOUT, () -> first.await(Set.of(SUSPENDED), Duration.ofSeconds(1)));

        assertThat(cod.suspendAll(workers)).allMatch(outcome -> outcome.failure().isEmpty());
        assertThat(jobs).allMatch(Processes::isStopped);
        assertThat(other.list(all)).hasSize(4).allMatch(claim -> claim.state() == SUSPENDED);
        assertThat(first.await(Set.of(RUNNING, SUSPENDED), PATIENCE)).isEqualTo(SUSPENDED);
        assertThat(pool.claims()).as("no helper or stand-in is left").hasSize(4);
        awaitStoppedBatchJobs(0);

        assertThat(cod.resumeAll(workers)).allMatch(outcome -> outcome.failure().isEmpty());
        assertThat(jobs).noneMatch(Processes::isStopped);
        assertThat(other.list(all)).hasSize(4).allMatch(claim -> claim.state() == RUNNING);
        assertThat(first.info().orElseThrow().state()).isEqualTo(RUNNING);
      }
      assertThat(other.releaseAll(all, Vacate.GRACEFUL))
          .hasSize(4)
          .allMatch(o -> o.failure().isEmpty());
      assertThat(pool.claims()).isEmpty();
    }
    assertAllGivenBack(nap);
  }

  @ParameterizedTest
  @Versions
  void aStandInGoesWhenItsJobEndsByItself(Condor version) {
    String nap = nap();
    try (CodClient cod = busyPool(version);
        Claim claim = cod.request(anySlot(pool))) {
      claim.activate(Job.command("/bin/sleep", nap).build());
      ProcessHandle job = sleepers(nap, 1).get(0);
      claim.suspend();
      claim.resume();
      awaitStoppedBatchJobs(1);
      job.destroy();
      assertThat(claim.await(Set.of(IDLE), PATIENCE)).isEqualTo(IDLE);
      Await.until("the stand-in's claim to go", () -> pool.claims().size() == 1);
      awaitStoppedBatchJobs(0);
    }
  }

  @ParameterizedTest
  @Versions
  void aLeaseEndsItsJobsOnceNobodyRenewsIt(Condor version) {
    String nap = nap();
    Duration lease = Duration.ofSeconds(6);
    Job job =
        Job.command("/bin/sh", "-c", "(env -i setsid sleep $0; :) & sleep $0; :", nap).build();
    List<ClaimId> ids = new ArrayList<>();
    try (CodClient cod = busyPool(version);
        CodClient renewer = as("coduser2", pool).build()) {
      List<Long> outages = new CopyOnWriteArrayList<>();
      for (int i = 0; i < 3; i++) {
        // The last claim has no lease until its activation gives it one.
        Claim claim =
            i < 2 ? cod.request(anySlot(pool).withLease(lease)) : cod.request(anySlot(pool));
        claim.withLease(lease).activate(job);
        ids.add(claim.detach());
        renewer.claim(claim.id()).keepAlive(lease, (id, cause) -> outages.add(id.sequence()));
      }
      List<ProcessHandle> processes = sleepers(nap, 6);
      cod.claim(ids.get(0)).suspend();
      cod.claim(ids.get(1)).suspend();
      cod.claim(ids.get(1)).resume();

      fails(
          Reason.TIMEOUT,
          () -> cod.claim(ids.get(0)).await(Set.of(IDLE, GONE), lease.multipliedBy(2)));
      assertThat(processes).allMatch(ProcessHandle::isAlive);
      assertThat(outages).isEmpty();
    }
    assertAllGivenBack(nap);
    try (CodClient cod = busyPool(version)) {
      fails(Reason.CLAIM_NOT_FOUND, () -> cod.claim(ids.get(2)).renew());
    }
  }

  @ParameterizedTest
  @Versions
  void aProgramWhoseClientHasGoneDoesNotLinger(Condor version) {
    String nap = nap();
    try (CodClient cod = busyPool(version)) {
      // Nobody reads this output, so the wrapper still waits for us when the program has ended.
      var unread = new Semaphore(0);
      OutputStream stalled =
          new OutputStream() {
            @Override
            public void write(int one) {
              unread.acquireUninterruptibly();
            }
          };
      Claim claim = cod.request(anySlot(pool).withLease(Duration.ofSeconds(4)));
      claim.start(Program.of(List.of("echo", nap)).inScratchFolder().relayingTo(stalled, stalled));
      Await.until("the first write", unread::hasQueuedThreads);
      awaitStoppedBatchJobs(1);
    }
    assertAllGivenBack(nap);
  }

  @ParameterizedTest
  @Versions
  void findsItsOwnStartersAmongBatchJobsAndOtherUsers(Condor version) {
    try (Pool busy =
        Pool.start(version, "production", "batch", "NUM_CPUS = 4\nNUM_SLOTS_TYPE_1 = 4")) {
      new ExecuteMachine(busy).submit("0", 300);
      Await.until(
          "batch jobs to start", () -> Files.exists(busy.dir().resolve("log/StarterLog.slot4")));
      ClaimRequest request = anySlot(busy).requiring(Expr.parse("SlotID <= 2"));
      List<CompletableFuture<Void>> users = new ArrayList<>();
      for (String user : List.of("coduser", "coduser2")) {
        users.add(
            CompletableFuture.runAsync(
                () -> assertOwnOutput(busy, user, request), task -> new Thread(task).start()));
      }
      users.forEach(CompletableFuture::join);
      assertThat(busy.claims()).isEmpty();
    }
  }

  private static void assertOwnOutput(Pool pool, String user, ClaimRequest request) {
    var out = new ByteArrayOutputStream();
    Program program =
        Program.of(List.of("sh", "-c", "id -un; exit $CONDOR_COD_INDEX"))
            .inScratchFolder()
            .relayingTo(out, out);
    try (CodClient cod = as(user, pool).build()) {
      assertThat(cod.run(request, Spread.of(8), program))
          .extracting(
              outcome ->
                  outcome.failure().map(Object::toString).orElse("")
                      + outcome.exitStatus().orElse(-1))
          .containsExactly("0", "1", "2", "3", "4", "5", "6", "7");
    }
    assertThat(out.toString(UTF_8)).isEqualTo((user + "\n").repeat(8));
  }

  @ParameterizedTest
  @Versions
  void jobsEndWithTheirDynamicSlot(Condor version) {
    String nap = nap();
    try (Pool machine =
            Pool.start(version, "production", "batch", "partitionable", "CLAIM_WORKLIFE = 0");
        CodClient cod = as("coduser2", machine).build()) {
      new ExecuteMachine(machine).batchJobs(1);
      List<Claim> usual = cod.request(anySlot(machine), Spread.of(3));
      assertThat(usual).allMatch(claim -> claim.info().orElseThrow().slot().startsWith("slot1@"));
      cod.releaseAll(usual, Vacate.FAST);
      assertThat(cod.diagnose(startd(machine)))
          .anyMatch(f -> f.found().contains("No batch job is suspended"));

      ClaimRequest dynamic = anySlot(machine).requiring(Expr.parse("DynamicSlot =?= true"));
      cod.request(dynamic).activate(Job.command("/bin/sleep", nap).build());
      RunningProgram program =
          cod.request(dynamic).start(Program.of(List.of("sleep", nap)).inScratchFolder());
      sleepers(nap, 2);
      machine.run("condor_rm", "-all");

      CodException failure = program.waitFor().failure().orElseThrow();
      assertThat(failure.reason()).isEqualTo(Reason.CLAIM_NOT_FOUND);
      assertThat(failure).hasMessageContaining("dynamic slot");
      sleepers(nap, 0);
    }
  }
}
