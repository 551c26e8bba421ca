package org.condorcod.internal.control;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.condorcod.Job;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.pool.ClaimRequester;
import org.condorcod.internal.startd.ActivationAd;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.ClaimStatus;
import org.condorcod.internal.startd.CondorVersion;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.startd.LostReply;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.startd.StartdDirectory;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Deadline;

/**
 * A short-lived claim on which we run a shell beside a job. It is on the job's own slot, so that no
 * other slot's batch job is suspended for it.
 */
final class SecondClaim {
  record Source(StartdDirectory startds, ClaimRequester requester, CallSettings settings) {}

  static final String NO_SHELL = "/bin/sh does not run there as a job; see its StarterLog";

  private static final Log LOG = Log.of(SecondClaim.class);
  private static final Duration LEASE = Duration.ofSeconds(30);

  /**
   * What a failed or interrupted call spends on the release, before it leaves that to the lease.
   */
  private static final Duration LAST_EFFORT = Duration.ofSeconds(2);

  private static final int RELEASE_ATTEMPTS = 3;

  private final StartdClient startd;
  private final ClaimLocator locator;
  private final CondorVersion version;
  private final Deadline deadline;
  private boolean idle = true;
  private boolean used;

  private SecondClaim(ClaimLocator locator, CondorVersion version, Deadline deadline) {
    this.startd = locator.startd(deadline);
    this.locator = locator;
    this.version = version;
    this.deadline = deadline;
  }

  /**
   * Takes the claim, does the work on it and releases it, all within the deadline. If the claim
   * stays, a failure of the work names it.
   */
  static <T> T beside(
      Source context,
      StartdClient startd,
      ClaimSnapshot job,
      Deadline deadline,
      Function<SecondClaim, T> work) {
    SecondClaim second = request(context, startd, job, LostReply.cutOff(deadline));
    T result;
    try {
      result = work.apply(second);
    } catch (CodException e) {
      CodException failure = second.used ? afterSignal(e) : e;
      throw second.release(deadline.atMost(LAST_EFFORT))
          ? failure
          : failure.withClaimsLeft(List.of(second.locator.id().toString()));
    }
    second.release(deadline);
    return result;
  }

  /** A failure that would promise that the job is as it was, when a signal may have reached it. */
  static CodException afterSignal(CodException failure) {
    if (failure.reason() != Reason.CONNECTION_LOST && failure.reason() != Reason.UNREACHABLE) {
      return failure;
    }
    String message = failure.getMessage() + "\nThe job may have been signalled. Try again.";
    var unknown = new CodException(Reason.OUTCOME_UNKNOWN, message, failure);
    return failure.startd().map(unknown::withStartd).orElse(unknown);
  }

  private static SecondClaim request(
      Source context, StartdClient startd, ClaimSnapshot job, Deadline deadline) {
    if (!context.settings().signalJobs()) {
      throw cannot(startd, "signalling through a second claim is switched off");
    }
    String system = job.slot().string("OpSys").orElse("LINUX");
    if (!system.equalsIgnoreCase("LINUX")) {
      throw cannot(startd, "the way round needs Linux, and the machine runs " + system);
    }

    var slot = Expr.parse("TARGET.Name == " + Expr.of(job.claim().slot()));
    try {
      Grant grant = context.requester().send(startd, slot, Optional.of(LEASE), deadline);
      return new SecondClaim(
          ClaimLocator.at(context.startds(), startd.address(), grant.id()),
          job.version(),
          deadline);
    } catch (CodException e) {
      throw e.daemonMessage().isEmpty()
          ? e.withNote("That was a second claim, to signal the job by. The job is as it was.")
          : cannot(startd, "it refused a second claim: " + e.daemonMessage().get());
    }
  }

  static CodException cannot(StartdClient startd, String why) {
    return startd.failure(
        Reason.JOB_CONTROL_FAILED,
        "This startd is not known to pass commands on to a COD job, as none from 8.9.12 to 25.14"
            + " does, and "
            + why
            + ".\nThe claim is kept. Signal the job on its machine, or let it end; then release.");
  }

  static Job nap(Duration length) {
    return Job.command("/bin/sh", "-c", "sleep " + seconds(length)).build();
  }

  static String seconds(Duration time) {
    return BigDecimal.valueOf(time.toMillis(), 3).toPlainString();
  }

  long sequence() {
    return locator.id().sequence();
  }

  /** Runs the job to its end. Returns a time that is no shorter than the job's. */
  Duration time(Job job) {
    long start = System.nanoTime();
    start(job);
    awaitEnd();
    return Duration.ofNanos(System.nanoTime() - start);
  }

  void start(Job job) {
    ClassAd.Builder ad = ActivationAd.adFor(job, startd.user(deadline), version);
    idle = false;
    used = true;
    startd.call(CaCommand.CA_ACTIVATE_CLAIM.on(locator.id(), ad), deadline);
  }

  void send(CaCommand command) {
    startd.call(command.on(locator.id()), deadline);
  }

  Optional<ClaimStatus> look() {
    return locator.query(deadline).map(ClaimSnapshot::claim);
  }

  void awaitEnd() {
    if (!hasEnded(deadline)) {
      throw startd.failure(Reason.TIMEOUT, "The time ran out while the job was being signalled.");
    }
  }

  private boolean hasEnded(Deadline within) {
    idle = Polling.until(within, () -> !locator.hasJob(within));
    return idle;
  }

  /** Whether the claim is gone. Its release is safe to repeat, and so is worth a few attempts. */
  private boolean release(Deadline by) {
    boolean interrupted = Thread.interrupted();
    try {
      for (int left = RELEASE_ATTEMPTS; left > 0 && !by.expired(); left--) {
        Deadline within = interrupted ? by.atMost(LAST_EFFORT) : by;
        if (tryRelease(left > 1 ? within.half() : within)) {
          return true;
        }
        interrupted |= Thread.interrupted();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    LOG.warn(
        "The second claim "
            + locator.id()
            + " is left to its lease of "
            + LEASE.toSeconds()
            + " seconds.");
    return false;
  }

  /** Releasing under a live job would leave the slot's batch job suspended for good. */
  private boolean tryRelease(Deadline within) {
    try {
      if (!idle && !hasEnded(within)) {
        return false;
      }
      startd.call(CaCommand.CA_RELEASE_CLAIM.on(locator.id(), Vacate.FAST), within);
      return true;
    } catch (CodException e) {
      return e.reason() == Reason.CLAIM_NOT_FOUND;
    }
  }
}
