package org.condorcod;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.jspecify.annotations.Nullable;

/** A claim as its slot's ad showed it at one moment. Immutable. */
public final class ClaimInfo {
  /** The job of a claim, for as long as its starter lives. */
  record Activation(String id, @Nullable String keyword) {}

  /** The slot of a claim, and the time on its machine. */
  record Place(DaemonAddress startd, String slot, Instant now) {}

  private final ClaimId id;
  private final Place place;
  private final String owner;
  private final ClaimState state;
  private final Instant since;
  private final @Nullable Activation job;

  ClaimInfo(
      ClaimId id,
      Place place,
      String owner,
      ClaimState state,
      Instant since,
      @Nullable Activation job) {
    this.id = id;
    this.place = place;
    this.owner = owner;
    this.state = state;
    this.since = since;
    this.job = job;
  }

  /** The id, whole if the ad holds it whole. Its {@code toString()} is the public form. */
  public ClaimId id() {
    return id;
  }

  /** The startd's full address. */
  public DaemonAddress startd() {
    return place.startd();
  }

  /** The slot's Name. */
  public String slot() {
    return place.slot();
  }

  /** The user who holds the claim, without a domain. */
  public String owner() {
    return owner;
  }

  /**
   * The state in the startd's books. Where the job is signalled through a second claim, this stays
   * {@code RUNNING} while the job is suspended.
   */
  public ClaimState state() {
    return state;
  }

  /** When the claim entered its state, by the startd's clock. Startds publish no earlier time. */
  public Instant since() {
    return since;
  }

  /** How long the claim had been in its state. */
  public Duration age() {
    return place.now().isAfter(since) ? Duration.between(since, place.now()) : Duration.ZERO;
  }

  /** The job's {@code cluster.proc}, while there is a job. */
  public Optional<String> jobId() {
    return job == null ? Optional.empty() : Optional.of(job.id());
  }

  /** The job's keyword, while there is a job that has one. */
  public Optional<String> jobKeyword() {
    return job == null ? Optional.empty() : Optional.ofNullable(job.keyword());
  }

  boolean hasJob() {
    return job != null || state != ClaimState.IDLE;
  }

  /** Whether a plain resume has made the startd call this claim Idle while its job lives. */
  boolean isFalselyIdle() {
    return job != null && state == ClaimState.IDLE;
  }

  @Override
  public String toString() {
    return id + " (" + state + " on " + slot() + ", of " + owner + ")";
  }
}
