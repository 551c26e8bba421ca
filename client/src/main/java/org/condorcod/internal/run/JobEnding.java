package org.condorcod.internal.run;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.run.RunProtocol.Order;
import org.condorcod.internal.run.RunProtocol.Topic;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * Makes a claim idle, in short steps: by telling the wrapper if it is only waiting for us, or else
 * by force.
 */
final class JobEnding {
  private static final Log LOG = Log.of(JobEnding.class);
  private static final Duration REMINDER_INTERVAL = Duration.ofMillis(300);

  /** A starter that is removing the scratch folder does not answer. */
  private static final Duration LONGEST_REMINDER = Duration.ofSeconds(2);

  private final JobClaim claim;
  private final ProgramIo io;
  private final Countdown reminder;

  /** How long the wrapper may stay once it has been told, and how long its starter. */
  private final Countdown wrapperLimit;

  private final Countdown starterLimit;
  private boolean told;
  private boolean wrapperStays;
  private @Nullable CodException forceFailure;

  JobEnding(JobClaim claim, ProgramIo io, LongSupplier nanoTime) {
    this.claim = claim;
    this.io = io;
    reminder = new Countdown(nanoTime);
    wrapperLimit = new Countdown(nanoTime);
    starterLimit = new Countdown(nanoTime);
  }

  /** Returns whether the job has gone. Fails if it cannot be ended. */
  boolean step() {
    starterLimit.startOnce(claim.settings().timeout());
    boolean gently = io.status.ended && !wrapperStays && !starterLimit.isOver();
    try {
      if (!claim.hasJob()) {
        return true;
      }
    } catch (CodException e) {
      if (e.reason() == Reason.CLAIM_NOT_FOUND) {
        return true;
      } else if (!gently || !Failures.mayPass(e)) {
        throw e;
      }
    }
    if (gently) {
      attempt(this::tellWrapper);
      return false;
    }
    return force();
  }

  private void tellWrapper() {
    Deadline deadline = claim.settings().deadline().atMost(LONGEST_REMINDER);
    if (told && !reminder.isOver()) {
      return;
    }
    reminder.start(REMINDER_INTERVAL);
    if (told) {
      io.status.update(io.channel, deadline);
      wrapperStays = wrapperLimit.isOver();
      io.acknowledgements.repeat(deadline);
    } else {
      io.acknowledgements.send(Topic.SEEN, 0, deadline);
      told = true;
      wrapperLimit.start(ProgramSupervisor.PATIENCE);
    }
    io.channel.stopSending();
  }

  /** Where no helper job can end it, its watchdog may. */
  private boolean force() {
    if (forceFailure == null) {
      try {
        io.channel.stopSending();
        claim.endJob(Vacate.FAST);
        return true;
      } catch (CodException e) {
        if (e.reason() != Reason.JOB_CONTROL_FAILED) {
          throw e;
        }
        forceFailure = e;
        io.signals.add(Order.END);
        wrapperLimit.start(ProgramSupervisor.PATIENCE);
      }
    } else if (wrapperLimit.isOver()) {
      throw forceFailure;
    }
    attempt(() -> io.signals.send(claim.settings().deadline()));
    return false;
  }

  /** The job may have gone just now, which the next step will show. */
  private static void attempt(Runnable step) {
    try {
      step.run();
    } catch (CodException e) {
      LOG.debug(() -> "Cannot tell the job to end: " + e.getMessage());
    }
  }
}
