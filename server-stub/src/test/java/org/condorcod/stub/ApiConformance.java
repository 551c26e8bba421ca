package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.ClaimState.GONE;
import static org.condorcod.ClaimState.IDLE;
import static org.condorcod.ClaimState.RUNNING;
import static org.condorcod.ClaimState.SUSPENDED;
import static org.condorcod.stub.RawClient.succeeded;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.ClaimState;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Target;
import org.condorcod.classad.ClassAd;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What a program sees through the public API. It is the same on a stub that controls its jobs, on a
 * stub that loses them, and on real HTCondor 23 and 25, so no test here asks which one it has.
 */
abstract class ApiConformance extends ConformanceFixture {
  private static final Duration LEASE = Duration.ofSeconds(5);

  private CodClient actor;

  /** Shares nothing with the client that acts, like a client in another process. */
  private CodClient observer;

  @BeforeEach
  void createClients() {
    actor = newClient();
    observer = newClient();
  }

  /** On a shared pool, an earlier test may have left a slot held. A job's end clears that. */
  @BeforeEach
  void freeTheSlots() {
    for (int slot = 1; slot <= 2; slot++) {
      String id = cod.claim("Requirements = TARGET.SlotID == " + slot);
      succeeded(cod.activate(id, Job.command("/bin/true").build().ad()));
      cod.awaitState(id, "Idle");
      succeeded(cod.send("RELEASE", id));
    }
  }

  @AfterEach
  void closeClients() {
    if (actor != null) {
      actor.close();
      observer.close();
    }
  }

  @Test
  void showsEachStateOfAJobThatIsSuspendedResumedAndEnded() {
    Claim claim = request(ClaimRequest.on(target()));
    assertState(claim, IDLE);
    claim.activate(sleeper.job());
    sleeper.awaitAsleep(1);
    assertState(claim, RUNNING);

    for (Claim handle : List.of(claim, observer.claim(claim.id()))) {
      handle.suspend();
      sleeper.awaitStopped(true);
      assertState(claim, SUSPENDED);
      handle.resume();
      sleeper.awaitStopped(false);
      assertState(claim, RUNNING);
    }

    claim.deactivate();
    assertThat(sleeper.processes()).isEmpty();
    assertState(claim, IDLE);
    claim.release();
    assertState(claim, GONE);
    awaitNoClaim();
  }

  @Test
  void runsAnotherJobAfterASuspendedOneIsDeactivated() {
    Claim claim = request(ClaimRequest.on(target()));
    claim.activate(sleeper.job());
    sleeper.awaitAsleep(1);
    claim.suspend();
    claim.deactivate();
    assertThat(sleeper.processes()).isEmpty();
    assertState(claim, IDLE);

    claim.activate(sleeper.job());
    sleeper.awaitAsleep(1);
    assertState(claim, RUNNING);
    claim.release();
    assertThat(sleeper.processes()).isEmpty();
    assertState(claim, GONE);
    awaitNoClaim();
  }

  @Test
  void becomesIdleWhenAResumedJobEndsByItself() {
    Claim claim = request(ClaimRequest.on(target()));
    claim.activate(sleeper.job());
    sleeper.awaitAsleep(1);
    claim.suspend();
    claim.resume();
    sleeper.kill();
    assertThat(claim.await(EnumSet.complementOf(EnumSet.of(RUNNING)), Await.PATIENCE))
        .isEqualTo(IDLE);
    assertState(claim, IDLE);
    claim.release();
    awaitNoClaim();
  }

  @Test
  void losesRunningSuspendedAndResumedJobsWithTheirLeases() {
    ClaimRequest leased = ClaimRequest.on(target()).withLease(LEASE);
    List<Claim> claims = List.of(keptAlive(leased), keptAlive(leased), keptAlive(leased));
    claims.forEach(claim -> claim.activate(sleeper.job()));
    sleeper.awaitAsleep(3);
    claims.get(1).suspend();
    claims.get(2).suspend();
    claims.get(2).resume();
    assertThat(observer.list(ClaimQuery.on(target()).mine()))
        .map(ClaimInfo::state)
        .containsExactlyInAnyOrder(RUNNING, SUSPENDED, RUNNING);

    claims.forEach(Claim::detach); // which ends the renewals
    for (Claim claim : claims) {
      Claim seen = observer.claim(claim.id());
      assertThat(seen.await(EnumSet.of(GONE), Await.PATIENCE)).isEqualTo(GONE);
      assertThat(seen.info()).isEmpty();
    }
    assertThat(sleeper.processes()).isEmpty();
    assertThat(observer.list(ClaimQuery.on(target()).mine())).isEmpty();
    awaitNoClaim();
  }

  /** Both clients see that state in every way, and the batch job is held only while a job runs. */
  private void assertState(Claim claim, ClaimState state) {
    Optional<ClaimState> listed = Optional.of(state).filter(s -> s != GONE);
    for (CodClient client : List.of(actor, observer)) {
      Claim handle = client == actor ? claim : client.claim(claim.id());
      assertThat(handle.info().map(ClaimInfo::state)).as("info").isEqualTo(listed);
      assertThat(client.list(ClaimQuery.on(target()).mine()))
          .as("list")
          .allMatch(info -> info.id().equals(claim.id()))
          .map(ClaimInfo::state)
          .isEqualTo(listed.stream().toList());
      assertThat(handle.await(EnumSet.allOf(ClaimState.class), Await.PATIENCE))
          .as("await")
          .isEqualTo(state);
    }
    awaitBatchJobHeld(state == RUNNING);
  }

  private void awaitBatchJobHeld(boolean held) {
    Await.until(
        held ? "a batch job to be suspended" : "all batch jobs to go on",
        () -> anySlotHas("RunningCODJob") == held);
  }

  /** The client's helper claims count too. */
  private void awaitNoClaim() {
    Await.until("every claim to go", () -> !anySlotHas("CODClaims"));
    awaitBatchJobHeld(false);
  }

  private boolean anySlotHas(String attribute) {
    List<ClassAd> slots = cod.query();
    return slots.stream().anyMatch(slot -> slot.has(attribute));
  }

  private Claim keptAlive(ClaimRequest request) {
    return request(request).keepAlive((id, cause) -> {});
  }

  private Claim request(ClaimRequest request) {
    Claim claim = actor.request(request);
    claimed.add(claim.id().reveal());
    return claim;
  }

  private Target target() {
    return Target.address(startd.address());
  }

  private CodClient newClient() {
    return CodClient.builder()
        .environment(Map.of("CONDOR_CONFIG", "ONLY_ENV"))
        .token(startd.tokenOf().apply("coduser"))
        .timeout(Await.PATIENCE)
        .build();
  }
}
