package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.client;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;

import java.time.Duration;
import java.util.List;
import org.condorcod.classad.Expr;
import org.condorcod.error.Reason;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.condorcod.testing.Warnings;
import org.junit.jupiter.params.ParameterizedTest;

/** Job control where jobs are hidden from one another, or their disk is full. */
@Extended
class HardenedMachinesIT {
  private final String nap = nap();
  private final Job job =
      Job.command("/bin/sh", "-c", "(setsid sleep $0 &); sleep $0", nap).build();

  @ParameterizedTest
  @Versions
  void underHidepidOurJobsObeyAndNoOtherIsTouched(Condor version) {
    try (Pool pool = Pool.start(version, "production");
        CodClient cod = as("coduser2", pool).build()) {
      new ExecuteMachine(pool).administer("mount -o remount,hidepid=2 /proc");
      ClaimRequest slot1 = anySlot(pool).requiring(Expr.parse("SlotID == 1"));
      String neighbourNap = nap();
      try (Claim neighbour = cod.request(slot1)) {
        neighbour.activate(Job.command("/bin/sleep", neighbourNap).build());
        try (Claim claim = cod.request(slot1)) {
          claim.activate(job);
          List<ProcessHandle> processes = sleepers(nap, 2);
          claim.suspend();
          assertThat(processes).allMatch(Processes::isStopped);
          assertThat(sleepers(neighbourNap, 1)).noneMatch(Processes::isStopped);
          claim.resume();
          assertThat(processes).noneMatch(Processes::isStopped);
          assertThat(claim.info().orElseThrow().state()).isEqualTo(ClaimState.RUNNING);
        }
        assertThat(sleepers(nap)).isEmpty();

        cod.request(slot1.withLease(Duration.ofSeconds(3))).activate(job);
        sleepers(nap, 2);
        sleepers(nap, 0);
        assertThat(cod.run(slot1, Program.of("sh", "-c", "exit 7").inScratchFolder()).exitStatus())
            .hasValue(7);
        assertThat(sleepers(neighbourNap)).hasSize(1);
      }
      Await.until("the claims to go", () -> pool.claims().isEmpty());
    }
  }

  @ParameterizedTest
  @Versions
  void inPidNamespacesActivateWarnsAndSshOrTheLeaseEndsTheJob(Condor version) {
    try (Pool pool = Pool.start(version, "as-root", "USE_PID_NAMESPACES = true");
        CodClient cod = client(pool)) {
      try (Claim claim = cod.request(anySlot(pool))) {
        assertThat(Warnings.during(() -> claim.activate(job)))
            .singleElement()
            .asString()
            .contains("USE_PID_NAMESPACES");
        List<ProcessHandle> processes = sleepers(nap, 2);
        assertThat(fails(Reason.JOB_CONTROL_FAILED, claim::suspend))
            .hasMessageContaining("PID namespace");
        assertThat(processes).noneMatch(Processes::isStopped);
      }
      assertThat(sleepers(nap)).isEmpty();

      cod.request(anySlot(pool).withLease(Duration.ofSeconds(3))).activate(job);
      sleepers(nap, 2);
      sleepers(nap, 0);
      Await.until("the claims to go", () -> pool.claims().isEmpty());
    }
  }

  @ParameterizedTest
  @Versions
  void onAFullDiskSuspendChangesNothingAndNamesTheDisk(Condor version) {
    try (Pool pool = Pool.start(version);
        CodClient cod = client(pool)) {
      var machine = new ExecuteMachine(pool);
      machine.mountExecuteFolder("size=1m");
      try (Claim claim = cod.request(anySlot(pool).withLease(Duration.ofMinutes(5)))) {
        claim.activate(job);
        List<ProcessHandle> processes = sleepers(nap, 2);
        machine.administer("! cat /dev/zero 2>/dev/null >" + pool.dir() + "/execute/filler");

        assertThat(fails(Reason.JOB_CONTROL_FAILED, claim::suspend)).hasMessageContaining("disk");
        assertThat(processes).noneMatch(Processes::isStopped);
        assertThat(claim.info().orElseThrow().state()).isEqualTo(ClaimState.RUNNING);
        claim.renew();
      }
      assertThat(sleepers(nap)).isEmpty();
    }
  }
}
