package org.condorcod.internal.startd;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.condorcod.ClaimState;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;

/**
 * A claim as its slot's ad showed it at one moment.
 *
 * @param since when the claim entered its state, by the startd's clock
 * @param job the claim's job, for as long as its starter lives
 */
public record ClaimStatus(
    ClaimId id,
    DaemonAddress startd,
    String slot,
    String owner,
    ClaimState state,
    Instant since,
    Duration age,
    Optional<ActiveJob> job) {

  /** A job's {@code cluster.proc}, and its keyword if it has one. */
  public record ActiveJob(String id, Optional<String> keyword) {}

  /** The state that HTCondor spells this way. */
  static ClaimState stateNamed(String text) {
    for (ClaimState state : ClaimState.values()) {
      if (state.toString().equalsIgnoreCase(text)) {
        return state;
      }
    }
    return ClaimState.UNKNOWN;
  }

  public boolean hasJob() {
    return job.isPresent() || (state != ClaimState.IDLE && state != ClaimState.GONE);
  }

  /** Whether the job has been told to end, and has not ended yet. */
  public boolean isEnding() {
    return state == ClaimState.VACATING || state == ClaimState.KILLING;
  }

  public ClaimStatus withState(ClaimState other) {
    return new ClaimStatus(id, startd, slot, owner, other, since, age, job);
  }

  /** This claim, running since the other one started. */
  ClaimStatus runningLike(ClaimStatus other) {
    return new ClaimStatus(
        id, startd, slot, owner, ClaimState.RUNNING, other.since, other.age, job);
  }

  public ClaimStatus withJob(Optional<ActiveJob> other) {
    return new ClaimStatus(id, startd, slot, owner, state, since, age, other);
  }
}
