package org.condorcod.internal.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.condorcod.Outcome;
import org.condorcod.Signal;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** Follows one running copy to its end, in short steps on the client's shared threads. */
public final class ProgramSupervisor {
  static final String KILLED = "The job was killed from outside, so its status is unknown.";

  private static final Log LOG = Log.of(ProgramSupervisor.class);

  /** How long a job gets to do what it was told, and a user's stream to take the last output. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final Duration SLOT_CHECK_INTERVAL = Duration.ofSeconds(1);

  private final ClaimHandle claim;
  private final ClaimSnapshot seen;
  private final ProgramLease lease;
  private final Optional<ProgramIo> io;
  private final RunThreads threads;
  private final Deadline timeLimit;
  private final CompletableFuture<Outcome> result = new CompletableFuture<>();
  private final List<CodException> failures = new ArrayList<>();
  private volatile @Nullable Vacate wantedStop;

  // Only the step that is running uses these.
  private @Nullable Vacate sentStop;
  private Deadline nextStop = Deadline.never();
  private Deadline outputPatience = Deadline.never();
  private @Nullable Deadline outage;
  private Deadline nextSlotCheck = Deadline.after(SLOT_CHECK_INTERVAL);
  private long lastMoved = System.nanoTime();
  private boolean releasing;

  ProgramSupervisor(
      ClaimHandle claim,
      ClaimSnapshot seen,
      ProgramLease lease,
      Optional<ProgramIo> io,
      RunThreads threads,
      Optional<Duration> timeLimit) {
    this.timeLimit = timeLimit.map(Deadline::after).orElse(Deadline.never());
    this.claim = claim;
    this.seen = seen;
    this.lease = lease;
    this.io = io;
    this.threads = threads;
  }

  /** Starts to follow the program. At its end the claim is released, or else left idle. */
  ProgramSupervisor follow(boolean thenRelease) {
    releasing = thenRelease;
    threads.running.incrementAndGet();
    scheduleStep(Duration.ZERO);
    return this;
  }

  public CompletableFuture<Outcome> result() {
    return result;
  }

  /** Whether the program's output and status can be learned. */
  public boolean isObserved() {
    return io.isPresent();
  }

  /** Returns whether the program ended in time. */
  public boolean await(Deadline deadline) {
    try {
      result.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Interrupts.cancelled();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  public void signal(Signal signal) {
    switch (signal) {
      case TERM -> stop(Vacate.GRACEFUL);
      case KILL -> stop(Vacate.FAST);
      default -> throw new CodException(Reason.UNSUPPORTED, "Cannot send " + signal + ".");
    }
  }

  public synchronized void stop(Vacate how) {
    wantedStop = wantedStop == Vacate.FAST ? Vacate.FAST : how;
  }

  /** Ends the programs gracefully, and waits for that. A further interrupt kills them. */
  public static void stopAll(List<ProgramSupervisor> programs) {
    programs.forEach(program -> program.stop(Vacate.GRACEFUL));
    boolean interrupted = Thread.interrupted();
    for (ProgramSupervisor program : programs) {
      while (!program.result.isDone()) {
        try {
          program.await(Deadline.never());
        } catch (CodException e) {
          interrupted |= Thread.interrupted();
          programs.forEach(each -> each.stop(Vacate.FAST));
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Whether a failure to reach a job may be over when we try again. */
  static boolean mayPass(CodException failure) {
    return switch (failure.reason()) {
      case CONNECTION_LOST, TIMEOUT, UNREACHABLE, DAEMON_NOT_FOUND, OUTCOME_UNKNOWN, REFUSED ->
          true;
      default -> false;
    };
  }

  /**
   * Makes the claim idle: by telling the wrapper if it is only waiting for us, or else by force.
   */
  static void endWrapper(ClaimHandle claim, Optional<ProgramIo> io) {
    Deadline deadline = claim.settings().deadline();
    if (io.isPresent() && io.get().status.ended) {
      Deadline soon = deadline.half().atMost(PATIENCE);
      Optional<ClaimSnapshot> before = claim.locator().queryPatiently(deadline);
      Polling.until(
          soon, () -> tryRaise(io.get(), "seen", soon) || !claim.locator().hasJob(deadline));
      if (Polling.until(soon, () -> !claim.locator().hasJob(deadline))) {
        before.ifPresent(claim.commands(deadline)::releaseStandIns);
        return;
      }
    } else if (io.isPresent()) {
      tryRaise(io.get(), "stop", deadline.atMost(SLOT_CHECK_INTERVAL)); // In case force fails.
    }
    try {
      if (claim.locator().hasJob(deadline)) {
        claim.commands().deactivate(Vacate.FAST);
      }
    } catch (CodException e) {
      if (e.reason() != Reason.WRONG_STATE && e.reason() != Reason.CLAIM_NOT_FOUND) {
        throw e;
      }
    }
  }

  private static boolean tryRaise(ProgramIo io, String flag, Deadline deadline) {
    try {
      io.channel().raise(flag, deadline);
      return true;
    } catch (CodException e) {
      LOG.debug(() -> "Cannot raise " + flag + ": " + e.getMessage());
      return false;
    }
  }

  private void scheduleStep(Duration delay) {
    if (!threads.schedule(this::step, delay)) {
      failures.add(new CodException(Reason.CANCELLED, "The client was closed while the job ran."));
      finish();
    }
  }

  private void step() {
    try {
      if (hasEnded()) {
        finish();
      } else {
        scheduleStep(pause());
      }
    } catch (RuntimeException | Error e) {
      failures.add(
          e instanceof CodException known
              ? known
              : new CodException(
                  Reason.CANCELLED, "The job was ended after an unexpected " + e, e));
      finish();
    }
  }

  /** The longer nothing has happened, and the more programs there are, the less often we ask. */
  private Duration pause() {
    long quiet = (System.nanoTime() - lastMoved) / 1_000_000;
    long longest = Math.max(200, 10L * threads.running.get());
    return Duration.ofMillis(quiet == 0 ? 0 : Math.min(2 + quiet / 8, longest));
  }

  private boolean hasEnded() {
    Deadline deadline = claim.settings().deadline();
    if (failures.isEmpty()) {
      lease.loss().or(() -> slotLoss(deadline)).ifPresent(loss -> fail(loss, Vacate.FAST));
      io.flatMap(ProgramIo::streamFailure).ifPresent(failure -> fail(failure, Vacate.GRACEFUL));
    }
    if (failures.isEmpty() && timeLimit.expired()) {
      fail(
          new CodException(Reason.TIMEOUT, "The program reached its time limit, and was ended.")
              .withDetail(Detail.TIME_LIMIT),
          Vacate.GRACEFUL);
    }
    if (sentStop == Vacate.FAST && nextStop.expired()) {
      return true;
    }
    try {
      boolean ended = io.isPresent() ? pump(io.get(), deadline) : hasEndedUnobserved(deadline);
      outage = null;
      return ended;
    } catch (CodException e) {
      return hasEndedAfter(e, deadline);
    }
  }

  private boolean pump(ProgramIo job, Deadline deadline) {
    Vacate wanted = wantedStop;
    if (sentStop == Vacate.GRACEFUL && nextStop.expired() && job.status.exitStatus.isEmpty()) {
      stop(Vacate.FAST);
    }
    if (wanted != null && wanted != sentStop) {
      if (wanted == Vacate.FAST) {
        sentStop = wanted; // If even this cannot be sent, we give up after the same time.
      }
      nextStop = Deadline.after(wanted == Vacate.FAST ? PATIENCE : claim.settings().grace());
      outputPatience = outputPatience.atMost(PATIENCE);
      job.channel().raise(wanted == Vacate.FAST ? "kill" : "stop", deadline.atMost(PATIENCE));
      sentStop = wanted;
      lastMoved = System.nanoTime();
    }
    if (outputPatience.expired()) {
      job.discardStalledOutput();
    }
    if (job.pump(deadline)) {
      lastMoved = System.nanoTime();
      outputPatience = sentStop == null ? outputPatience : Deadline.after(PATIENCE);
    }
    return job.isComplete();
  }

  private boolean hasEndedUnobserved(Deadline deadline) {
    Vacate wanted = wantedStop;
    if (wanted != null && claim.locator().hasJob(deadline)) {
      claim.commands().deactivate(wanted);
    }
    return !claim.locator().find(deadline).claim().hasJob();
  }

  /** Decides whether the job is over, after a step has failed. */
  private boolean hasEndedAfter(CodException failure, Deadline deadline) {
    boolean filesGone = failure.reason() == Reason.FILE_ERROR;
    if (!filesGone && !mayPass(failure)) {
      throw failure;
    }
    LOG.debug(() -> "Cannot reach the job: " + failure.getMessage());
    try {
      if (!claim.locator().find(deadline).claim().hasJob() || (filesGone && wantedStop != null)) {
        failures.add(
            new CodException(Reason.OUTCOME_UNKNOWN, filesGone ? failure.getMessage() : KILLED));
        return true;
      }
    } catch (CodException e) {
      if (!mayPass(e)) {
        throw e;
      }
    }
    // A job that has removed our files may still run to its end. One that we cannot reach may not.
    if (outage == null) {
      outage =
          Deadline.after(
              claim.lease().orElse(ProgramLease.DEFAULT_LENGTH).plus(claim.settings().timeout()));
    }
    if (!filesGone && (outage.expired() || lease.loss().isPresent())) {
      failures.add(failure);
      return true;
    }
    return wantedStop != null && outputPatience.expired();
  }

  /** A dynamic slot takes its claims with it, and that should not wait for the next renewal. */
  private Optional<CodException> slotLoss(Deadline deadline) {
    if (!seen.isOnDynamicSlot() || !nextSlotCheck.expired()) {
      return Optional.empty();
    }
    nextSlotCheck = Deadline.after(SLOT_CHECK_INTERVAL);
    try {
      return claim.locator().query(deadline).isPresent()
          ? Optional.empty()
          : Optional.of(claim.locator().notFound(null, deadline));
    } catch (CodException e) {
      return Optional.empty(); // The lease decides when an outage has lasted too long.
    }
  }

  private void fail(CodException failure, Vacate how) {
    failures.add(failure);
    stop(how);
  }

  private void finish() {
    Outcome outcome = Outcome.of(claim.id()).withSlot(seen.claim().slot());
    try {
      lease.close();
      claim.setStarter(null);
      if (io.isPresent()) {
        OptionalInt status = io.get().status.exitStatus;
        outcome = status.isPresent() ? outcome.withExitStatus(status.getAsInt()) : outcome;
        if (failures.isEmpty() && !io.get().isComplete()) {
          failures.add(
              new CodException(
                  Reason.OUTCOME_UNKNOWN,
                  "The job was killed before all its output and its status had come."));
        }
        failures.addAll(io.get().finish());
      }
      attempt(() -> endWrapper(claim, io));
      io.ifPresent(ProgramIo::close);
      if (releasing) {
        attempt(claim::close);
      }
    } finally {
      threads.running.decrementAndGet();
      result.complete(failures.isEmpty() ? outcome : outcome.withFailure(joined(failures)));
    }
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (CodException e) {
      failures.add(e);
    }
  }

  /** The first failure, with the messages and the claims of the others. */
  static CodException joined(List<CodException> failures) {
    CodException all = failures.get(0);
    Set<String> left = new LinkedHashSet<>();
    for (CodException failure : failures) {
      left.addAll(failure.claimsLeft());
      all =
          all.getMessage().contains(failure.getMessage())
              ? all
              : all.withNote(failure.getMessage());
    }
    return all.withClaimsLeft(List.copyOf(left));
  }
}
