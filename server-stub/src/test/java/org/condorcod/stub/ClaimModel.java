package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.ClaimState.GONE;
import static org.condorcod.ClaimState.IDLE;
import static org.condorcod.ClaimState.RUNNING;
import static org.condorcod.ClaimState.SUSPENDED;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.ClaimState;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;

/** The states of a claim as a user of the library knows them, held against a startd and its job. */
final class ClaimModel {
  /** A step; and for each state in which it succeeds, the state that it leads to. */
  @SuppressWarnings("ImmutableEnumChecker") // The maps are from Map.of.
  enum Step {
    ACTIVATE(Map.of(IDLE, RUNNING)),
    SUSPEND(Map.of(RUNNING, SUSPENDED)),
    RESUME(Map.of(SUSPENDED, RUNNING)),
    RENEW(Map.of(IDLE, IDLE, RUNNING, RUNNING, SUSPENDED, SUSPENDED)),
    DEACTIVATE(Map.of(RUNNING, IDLE, SUSPENDED, IDLE)),
    DEACTIVATE_FAST(Map.of(RUNNING, IDLE, SUSPENDED, IDLE)),
    RELEASE(Map.of(IDLE, GONE, RUNNING, GONE, SUSPENDED, GONE)),
    JOB_DIES(Map.of(IDLE, IDLE, RUNNING, IDLE, SUSPENDED, IDLE, GONE, GONE));

    private final Map<ClaimState, ClaimState> next;

    Step(Map<ClaimState, ClaimState> next) {
      this.next = next;
    }
  }

  private ClaimModel() {}

  /** Weighted, so that most sequences spend their time with a job. */
  static Arbitrary<List<Step>> sequences(int length) {
    List<Step> steps = new ArrayList<>(List.of(Step.values()));
    steps.addAll(
        List.of(
            Step.ACTIVATE, Step.ACTIVATE, Step.ACTIVATE, Step.SUSPEND, Step.SUSPEND, Step.RESUME));
    return Arbitraries.randomValue(random -> steps.get(random.nextInt(steps.size())))
        .list()
        .ofSize(length);
  }

  /**
   * Takes the steps, each on a handle rebuilt from the id, and then releases.
   *
   * @param showsSuspension whether the startd's books can say Suspended, which needs a sound one
   */
  static void check(CodClient cod, Target startd, List<Step> steps, boolean showsSuspension) {
    try (Sleeper job = new Sleeper();
        Claim claim = cod.request(ClaimRequest.on(startd))) {
      ClaimId id = claim.id();
      ClaimState state = IDLE;
      for (Step step : steps) {
        Optional<Reason> failure = take(step, cod.claim(id), job);
        Reason refusal = state == GONE ? Reason.CLAIM_NOT_FOUND : Reason.WRONG_STATE;
        assertThat(failure)
            .as("%s when %s", step, state)
            .isEqualTo(step.next.containsKey(state) ? Optional.empty() : Optional.of(refusal));
        state = step.next.getOrDefault(state, state);

        assertThat(claim.info().map(ClaimInfo::state).orElse(GONE))
            .as("after %s", step)
            .isEqualTo(state == SUSPENDED && !showsSuspension ? RUNNING : state);
        if (state == RUNNING || state == SUSPENDED) {
          job.awaitAsleep(1);
          job.awaitStopped(state == SUSPENDED);
        } else {
          assertThat(job.processes()).isEmpty();
        }
      }
    }
    assertThat(cod.list(ClaimQuery.on(startd))).isEmpty();
  }

  private static Optional<Reason> take(Step step, Claim claim, Sleeper job) {
    try {
      switch (step) {
        case ACTIVATE -> claim.activate(job.job());
        case SUSPEND -> claim.suspend();
        case RESUME -> claim.resume();
        case RENEW -> claim.renew();
        case DEACTIVATE -> claim.deactivate();
        case DEACTIVATE_FAST -> claim.deactivate(Vacate.FAST);
        case RELEASE -> claim.release();
        case JOB_DIES -> {
          job.kill();
          claim.await(Set.of(IDLE, GONE), Await.PATIENCE);
        }
      }
      return Optional.empty();
    } catch (CodException e) {
      if (e.reason() != Reason.WRONG_STATE && e.reason() != Reason.CLAIM_NOT_FOUND) {
        throw e;
      }
      return Optional.of(e.reason());
    }
  }
}
