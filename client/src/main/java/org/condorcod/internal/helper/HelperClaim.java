package org.condorcod.internal.helper;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.Job;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.startd.ActivationAd;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.ClaimLabel;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.CondorVersion;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.text.Log;

/** A second claim, on which our helper jobs run one after another. */
public final class HelperClaim {
  static final Duration LEASE = Duration.ofSeconds(30);

  private static final Log LOG = Log.of(HelperClaim.class);
  private static final int RELEASE_ATTEMPTS = 3;

  /** How long a job that is about to end gets for that, before its claim is dropped. */
  private static final Duration TIME_TO_END = Duration.ofSeconds(5);

  private final StartdClient startd;
  private final ClaimLocator locator;
  private final String slot;
  private final CondorVersion version;
  private volatile boolean used;
  private volatile boolean busy;
  private volatile boolean ending;
  private volatile boolean kept;

  HelperClaim(StartdClient startd, ClaimLocator locator, String slot, CondorVersion version) {
    this.startd = startd;
    this.locator = locator;
    this.slot = slot;
    this.version = version;
  }

  public ClaimId id() {
    return locator.id();
  }

  String slot() {
    return slot;
  }

  /** Whether a job may have been started here. */
  boolean wasUsed() {
    return used;
  }

  /** Starts the job, labelled as a helper unless it has a label. */
  public void start(Job job, Deadline deadline) {
    ClassAd.Builder ad = ActivationAd.adFor(job, startd.user(deadline), version);
    if (!job.ad().has(ClaimLabel.ATTRIBUTE)) {
      ad.set(ClaimLabel.ATTRIBUTE, ClaimLabel.HELPER);
    }
    used = true;
    busy = true;
    ending = false;
    startd.call(CaCommand.CA_ACTIVATE_CLAIM.on(id(), ad), deadline);
  }

  /** Runs the job to its end. */
  public void run(Job job, Deadline deadline) {
    start(job, deadline);
    awaitEnd(deadline);
  }

  public void awaitEnd(Deadline deadline) {
    if (!Polling.until(deadline, () -> !hasJob(deadline))) {
      throw startd.failure(Reason.TIMEOUT, "The time ran out while a helper job was running.");
    }
  }

  public void send(CaCommand command, Deadline deadline) {
    startd.call(command.on(id()), deadline);
  }

  public Optional<ClaimSnapshot> query(Deadline deadline) {
    return locator.query(deadline);
  }

  boolean hasJob(Deadline deadline) {
    busy = locator.hasJob(deadline);
    return busy;
  }

  /** Notes that the job has been told to end, so that it is worth waiting for. */
  void expectEnd() {
    ending = true;
  }

  /** Lets {@link #leaveToJob} shorten the lease of the claim that runs this job. */
  public static Job.Builder withShortLease(Job.Builder job) {
    return job.set("JobLeaseDuration", Expr.of(1));
  }

  /**
   * Has the claim go when its job ends, as one does whose lease has run out. A job's own lease
   * counts from the next renewal.
   */
  public void leaveToJob(Deadline deadline) {
    kept = true;
    try {
      send(CaCommand.CA_RENEW_LEASE_FOR_CLAIM, deadline);
    } catch (CodException e) {
      LOG.debug(() -> "The helper job keeps its first lease: " + e.getMessage());
    }
  }

  /** Whether the claim is gone or kept. The release is safe to repeat, so it is tried again. */
  boolean release(Deadline deadline) {
    for (int left = RELEASE_ATTEMPTS; !kept && left > 0 && !deadline.expired(); left--) {
      Deadline attempt = left > 1 ? deadline.half() : deadline;
      if (Interrupts.deferring(interrupted -> tryRelease(attempt))) {
        return true;
      }
    }
    if (!kept) {
      LOG.warn(
          "The second claim "
              + id()
              + " is left to its lease of "
              + LEASE.toSeconds()
              + " seconds.");
    }
    return kept;
  }

  private boolean tryRelease(Deadline deadline) {
    try {
      if (busy && ending) {
        Polling.until(deadline.half().atMost(TIME_TO_END), () -> !hasJob(deadline));
      }
      if (busy) {
        return drop(deadline);
      }
      startd.call(CaCommand.CA_RELEASE_CLAIM.on(id(), Vacate.FAST), deadline);
      return true;
    } catch (CodException e) {
      return e.reason() == Reason.CLAIM_NOT_FOUND;
    }
  }

  /**
   * Gets rid of a claim whose job does not end. The plain suspend lets the slot's batch job
   * continue, and the startd drops a claim if we hang up while it waits to release it.
   */
  private boolean drop(Deadline deadline) {
    try {
      send(CaCommand.CA_SUSPEND_CLAIM, deadline);
    } catch (CodException e) {
      if (e.reason() != Reason.WRONG_STATE) {
        throw e;
      }
    }
    startd.send(CaCommand.CA_RELEASE_CLAIM.on(id(), Vacate.FAST), deadline).close();
    return Polling.until(deadline, () -> query(deadline).isEmpty());
  }
}
