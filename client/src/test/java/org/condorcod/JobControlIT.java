package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.PATIENCE;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.client;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.Fixtures.startd;
import static org.condorcod.Fixtures.states;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.control.JobControlCheck;
import org.condorcod.internal.helper.HelperClaims;
import org.condorcod.internal.pool.ClaimRequester;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.startd.StartdDirectory;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** Jobs obey on startds that have lost them. The processes are the witness, not the replies. */
class JobControlIT {
  private static final String KEYWORD_NAP = nap();
  private static final String KEYWORD = "NAP_Args = \"" + KEYWORD_NAP + "\"";

  private static Pool pool(Condor version, boolean asRoot) {
    return asRoot ? Pool.shared(version, "as-root", KEYWORD) : Pool.shared(version, KEYWORD);
  }

  /** Four sleepers: a child, a grandchild, one that left the tree, and one with a new session. */
  private static Job tree(String nap) {
    String script = "$0 & sh -c \"$0; :\" & (env -i $0 &); (setsid $0 &); wait";
    return Job.command("/bin/sh", "-c", script, "/bin/sleep " + nap).build();
  }

  @ParameterizedTest
  @Versions({"V23, false", "V23, true", "V25, false", "V25, true"})
  void wholeTreeStopsGoesOnAndEndsButNoOtherJob(Condor version, boolean asRoot) {
    Pool pool = pool(version, asRoot);
    String nap = nap();
    String neighbourNap = nap();
    ClaimRequest slot1 = anySlot(pool).requiring(Expr.parse("SlotID == 1"));
    try (CodClient cod = client(pool);
        Claim neighbour = cod.request(slot1);
        Claim claim = cod.request(slot1)) {
      neighbour.activate(Job.command("/bin/sleep", neighbourNap).build());
      claim.activate(tree(nap));
      List<ProcessHandle> job = sleepers(nap, 4);
      for (int cycle = 0; cycle < 2; cycle++) {
        cod.claim(claim.id()).suspend();
        assertThat(job).allMatch(Processes::isStopped);
        assertThat(sleepers(neighbourNap, 1)).noneMatch(Processes::isStopped);
        cod.claim(claim.id()).resume();
        assertThat(job).noneMatch(Processes::isStopped);
        assertThat(cod.list(ClaimQuery.on(startd(pool))))
            .extracting(ClaimInfo::state)
            .containsExactly(ClaimState.RUNNING, ClaimState.RUNNING);
      }
      claim.suspend();
      claim.deactivate();
      assertThat(sleepers(nap)).isEmpty();
      assertThat(states(pool)).containsExactlyInAnyOrder("Running", "Idle");

      claim.activate(Job.keyword("NAP"));
      claim.suspend();
      assertThat(sleepers(KEYWORD_NAP, 1)).allMatch(Processes::isStopped);
      assertThat(claim.release().string("LastClaimState")).contains("Suspended");
      assertThat(sleepers(KEYWORD_NAP)).isEmpty();
      assertThat(sleepers(neighbourNap)).hasSize(1);
    }
    assertThat(sleepers(neighbourNap)).isEmpty();
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void knowsTheJobsTrueState(Condor version) {
    Pool pool = pool(version, false);
    try (CodClient cod = client(pool);
        Claim claim = cod.request(anySlot(pool))) {
      claim.activate(Job.keyword("NAP"));
      sleepers(KEYWORD_NAP, 1);
      assertThat(fails(Reason.WRONG_STATE, claim::resume)).hasMessage("Claim is already running");
      claim.suspend();
      assertThat(fails(Reason.WRONG_STATE, claim::suspend))
          .hasMessage("Claim is already suspended");
      assertThat(claim.await(Set.of(ClaimState.SUSPENDED), PATIENCE))
          .isEqualTo(ClaimState.SUSPENDED);
    }
  }

  @ParameterizedTest
  @Versions
  void jobGetsTermFirstAndKillAfterTheGrace(Condor version) {
    Pool pool = pool(version, false);
    Path folder = pool.newFolder();
    String script = "trap 'touch \"$0\"' TERM; while :; do sleep $1 & wait; done";
    try (CodClient cod = as("coduser", pool).grace(Duration.ofSeconds(2)).build();
        Claim claim = cod.request(anySlot(pool))) {
      for (Vacate how : Vacate.values()) {
        String nap = nap();
        claim.activate(Job.command("/bin/sh", "-c", script, folder + "/" + how, nap).build());
        sleepers(nap, 1);
        claim.deactivate(how);
        assertThat(Processes.withMarker(nap)).isEmpty();
      }
    }
    assertThat(folder.toFile().list()).containsExactly("GRACEFUL");
  }

  @ParameterizedTest
  @Versions
  void mendsTheFalseIdleThatAnotherClientLeft(Condor version) {
    Pool pool = pool(version, false);
    ProcessHandle startd = pool.daemon("STARTD").orElseThrow();
    try (CodClient cod = client(pool);
        Claim claim = cod.request(anySlot(pool))) {
      claim.activate(Job.keyword("NAP"));
      sleepers(KEYWORD_NAP, 1);
      Deadline deadline = Deadline.after(PATIENCE);
      StartdClient plain = claim.handle().locator().startd(deadline);
      plain.call(CaCommand.CA_SUSPEND_CLAIM.on(claim.id()), deadline);
      plain.call(CaCommand.CA_RESUME_CLAIM.on(claim.id()), deadline);
      assertThat(states(pool)).containsExactly("Idle");

      assertThat(fails(Reason.WRONG_STATE, () -> claim.activate(Job.keyword("NAP"))))
          .hasMessageContaining("crash");
      claim.deactivate();
      assertThat(sleepers(KEYWORD_NAP)).isEmpty();
      claim.activate(Job.keyword("NAP"));
      sleepers(KEYWORD_NAP, 1);
    }
    assertThat(startd.isAlive()).isTrue();
  }

  @ParameterizedTest
  @Versions
  void releaseEndsJobThatAnotherClientHasJustStarted(Condor version) {
    Pool pool = pool(version, false);
    try (CodClient cod = client(pool)) {
      Claim claim = cod.request(anySlot(pool));
      cod.claim(claim.id()).activate(Job.keyword("NAP"));
      claim.release();
    }
    assertThat(sleepers(KEYWORD_NAP)).isEmpty();
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void changesNothingWhenItMayNotSignal(Condor version) {
    Pool pool = pool(version, false);
    try (CodClient cod = client(pool);
        CodClient other = as("coduser2", pool).build();
        CodClient switchedOff = as("coduser", pool).signalJobs(false).build();
        Claim claim = cod.request(anySlot(pool))) {
      claim.activate(Job.keyword("NAP"));
      List<ProcessHandle> job = sleepers(KEYWORD_NAP, 1);
      fails(Reason.NOT_OWNER, () -> other.claim(claim.id()).suspend());
      fails(Reason.NOT_OWNER, () -> other.claim(claim.id()).release());
      fails(Reason.JOB_CONTROL_FAILED, () -> switchedOff.claim(claim.id()).suspend());
      assertThat(fails(Reason.JOB_CONTROL_FAILED, () -> switchedOff.claim(claim.id()).release()))
          .hasMessageContaining("switched off");
      assertThat(job).allMatch(ProcessHandle::isAlive).noneMatch(Processes::isStopped);
      assertThat(states(pool)).containsExactly("Running");
    }
  }

  @ParameterizedTest
  @Versions
  void probeFindsTheFault(Condor version) {
    Pool pool = pool(version, false);
    try (CodClient cod = client(pool);
        Claim claim = cod.request(anySlot(pool))) {
      Deadline deadline = Deadline.after(PATIENCE);
      ClaimLocator locator = claim.handle().locator();
      ClaimSnapshot seen = locator.find(deadline);
      // No real startd is new enough to be probed, so this one is given a later version.
      ClassAd newer =
          seen.slot().toBuilder().set("CondorVersion", "$CondorVersion: 99.0.0 $").build();
      Config config = Config.load(pool.environment(), Map.of());
      var startds = new StartdDirectory(config, locator.startd(deadline).connector());
      var check = new JobControlCheck(new HelperClaims(startds, new ClaimRequester(startds)));
      var unknown =
          new ClaimSnapshot(
              seen.claim(), seen.state(), seen.kind(), seen.label(), List.of(), newer);
      assertThat(check.isSupported(claim.handle().site(unknown, deadline), deadline)).isFalse();
      try (Claim next = cod.request(anySlot(pool))) {
        assertThat(next.id().sequence())
            .as("the probe took a claim")
            .isEqualTo(claim.id().sequence() + 2);
      }
      assertThat(states(pool)).containsExactly("Idle");
    }
  }
}
