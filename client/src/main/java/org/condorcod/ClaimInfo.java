package org.condorcod;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.startd.ClaimStatus;
import org.jspecify.annotations.Nullable;

/** A claim as it was at one moment. Immutable. */
public final class ClaimInfo {
  private final ClaimStatus status;

  ClaimInfo(ClaimStatus status) {
    this.status = status;
  }

  /**
   * A claim with no job id, for your own tests. Its startd is the id's address.
   *
   * @param since when the claim entered its state
   * @param age how long it had been in that state
   */
  public static ClaimInfo of(
      ClaimId id, String slot, String owner, ClaimState state, Instant since, Duration age) {
    return new ClaimInfo(
        new ClaimStatus(id, id.address(), slot, owner, state, since, age, Optional.empty()));
  }

  /** A copy with this job, for your own tests. */
  public ClaimInfo withJob(String jobId, @Nullable String keyword) {
    var job = new ClaimStatus.ActiveJob(jobId, Optional.ofNullable(keyword));
    return new ClaimInfo(status.withJob(Optional.of(job)));
  }

  /** The id, whole if the ad holds it whole. Its {@code toString()} is the public form. */
  public ClaimId id() {
    return status.id();
  }

  /** The startd's full address. */
  public DaemonAddress startd() {
    return status.startd();
  }

  /** The slot's Name. */
  public String slot() {
    return status.slot();
  }

  /** The user who holds the claim, without a domain. */
  public String owner() {
    return status.owner();
  }

  /**
   * What the claim's job is doing. This library works it out from the slot's ad, and it can differ
   * from what {@code condor_status} shows: a startd that cannot control its jobs calls a resumed
   * job Suspended, or even Idle.
   */
  public ClaimState state() {
    return status.state();
  }

  /** Whether the claim has a job, running or not. */
  public boolean hasJob() {
    return status.hasJob();
  }

  /** When the claim entered its state, by the startd's clock. Startds publish no earlier time. */
  public Instant since() {
    return status.since();
  }

  /** How long the claim had been in its state. */
  public Duration age() {
    return status.age();
  }

  /** The job's {@code cluster.proc}, while there is a job. */
  public Optional<String> jobId() {
    return status.job().map(ClaimStatus.ActiveJob::id);
  }

  /** The job's keyword, while there is a job that has one. */
  public Optional<String> jobKeyword() {
    return status.job().flatMap(ClaimStatus.ActiveJob::keyword);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClaimInfo info && status.equals(info.status);
  }

  @Override
  public int hashCode() {
    return status.hashCode();
  }

  @Override
  public String toString() {
    return id() + " (" + state() + " on " + slot() + ", of " + owner() + ")";
  }
}
