package org.condorcod;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.jspecify.annotations.Nullable;

/** A claim as it was at one moment. Immutable. */
public final class ClaimInfo {
  private final ClaimId id;
  private final DaemonAddress startd;
  private final String slot;
  private final String owner;
  private final ClaimState state;
  private final Instant since;
  private final Duration age;
  private final @Nullable ActiveJob job;

  private final Optional<String> clientMachine;

  private record ActiveJob(String id, @Nullable String keyword, @Nullable String program) {}

  private ClaimInfo(
      ClaimId id,
      DaemonAddress startd,
      String slot,
      String owner,
      ClaimState state,
      Instant since,
      Duration age,
      @Nullable ActiveJob job,
      Optional<String> clientMachine) {
    this.id = id;
    this.startd = startd;
    this.slot = slot;
    this.owner = owner;
    this.state = state;
    this.since = since;
    this.age = age;
    this.job = job;
    this.clientMachine = clientMachine;
  }

  /**
   * A claim with no job id. Its startd is the id's address.
   *
   * @param since when the claim entered its state
   * @param age how long it had been in that state
   */
  public static ClaimInfo of(
      ClaimId id, String slot, String owner, ClaimState state, Instant since, Duration age) {
    return new ClaimInfo(id, id.address(), slot, owner, state, since, age, null, Optional.empty());
  }

  /** A copy with this job. */
  public ClaimInfo withJob(String jobId, @Nullable String keyword) {
    return withJob(jobId, keyword, null);
  }

  /** A copy with this job, which runs this program. */
  public ClaimInfo withJob(String jobId, @Nullable String keyword, @Nullable String program) {
    var active = new ActiveJob(jobId, keyword, program);
    return new ClaimInfo(id, startd, slot, owner, state, since, age, active, clientMachine);
  }

  /** A copy that was requested from this machine. */
  public ClaimInfo withClientMachine(String machine) {
    return new ClaimInfo(id, startd, slot, owner, state, since, age, job, Optional.of(machine));
  }

  /** A copy with this address for its startd. */
  public ClaimInfo withStartd(DaemonAddress address) {
    return new ClaimInfo(id, address, slot, owner, state, since, age, job, clientMachine);
  }

  /** The id, whole if the ad holds it whole. Its {@code toString()} is the public form. */
  public ClaimId id() {
    return id;
  }

  /** The startd's full address. */
  public DaemonAddress startd() {
    return startd;
  }

  /** The slot's Name. */
  public String slot() {
    return slot;
  }

  /** The user who holds the claim, without a domain. */
  public String owner() {
    return owner;
  }

  /**
   * What the claim's job is doing. This library works it out from the slot's ad, and it can differ
   * from what {@code condor_status} shows: a startd that cannot control its jobs calls a resumed
   * job Suspended, or even Idle.
   */
  public ClaimState state() {
    return state;
  }

  /** Whether the claim has a job, running or not. */
  public boolean hasJob() {
    return job != null || (state != ClaimState.IDLE && state != ClaimState.GONE);
  }

  /** When the claim entered its state, by the startd's clock. Startds publish no earlier time. */
  public Instant since() {
    return since;
  }

  /** How long the claim had been in its state. */
  public Duration age() {
    return age;
  }

  /** The job's {@code cluster.proc}, while there is a job. */
  public Optional<String> jobId() {
    return Optional.ofNullable(job).map(ActiveJob::id);
  }

  /** The job's keyword, while there is a job that has one. */
  public Optional<String> jobKeyword() {
    return Optional.ofNullable(job).map(ActiveJob::keyword);
  }

  /**
   * The file name of the job's program, while there is a job that this library started. Empty for
   * some that {@link Claim#activate} started with a lease.
   */
  public Optional<String> program() {
    return Optional.ofNullable(job).map(ActiveJob::program);
  }

  /** The name or address of the machine that the claim was requested from, if the startd says. */
  public Optional<String> clientMachine() {
    return clientMachine;
  }

  private List<Object> parts() {
    return List.of(
        id, startd, slot, owner, state, since, age, Optional.ofNullable(job), clientMachine);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClaimInfo info && parts().equals(info.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    return id() + " (" + state() + " on " + slot() + ", of " + owner() + ")";
  }
}
