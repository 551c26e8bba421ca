package org.condorcod.internal.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.condorcod.Outcome;
import org.condorcod.Signal;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.run.RunProtocol.Outbound;

/** One running copy of a program. Its supervisor's steps run on the client's shared threads. */
public final class RunningCopy {
  private final ProgramClaim claim;
  private final Supervisor supervisor;
  private final RunThreads threads;
  private final RunThreads.Task task;
  private final CompletableFuture<Outcome> result = new CompletableFuture<>();

  RunningCopy(ProgramClaim claim, Supervisor supervisor, RunThreads threads) {
    this.claim = claim;
    this.supervisor = supervisor;
    this.threads = threads;
    this.task = threads.task(claim.startd(), this::step);
    threads.running.incrementAndGet();
  }

  /** Has the next step taken at once. */
  void wake() {
    task.runSoon();
  }

  public CompletableFuture<Outcome> result() {
    return result;
  }

  Outcome blankOutcome() {
    return claim.blankOutcome();
  }

  /** Whether the program's output and status can be learned. */
  public boolean isObserved() {
    return supervisor instanceof ProgramSupervisor;
  }

  /** How many bytes of that stream were relayed, once the program has ended with no failure. */
  long sizeOf(Outbound stream) {
    return supervisor instanceof ProgramSupervisor observed ? observed.sizeOf(stream) : 0;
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
    supervisor.signal(signal);
    wake();
  }

  public void stop(Vacate how) {
    supervisor.stop(how);
    wake();
  }

  /** Ends the programs gracefully, and waits for that. A further interrupt kills them. */
  public static void stopAll(List<RunningCopy> programs) {
    programs.forEach(program -> program.stop(Vacate.GRACEFUL));
    boolean interrupted = Thread.interrupted();
    for (RunningCopy program : programs) {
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

  private Optional<Duration> step() {
    if (result.isDone()) {
      return Optional.empty();
    } else if (threads.isClosed()) {
      supervisor.abandon(
          new CodException(Reason.CANCELLED, "The client was closed while the job ran."));
    }
    List<CodException> failures = new ArrayList<>();
    try {
      Optional<Duration> pause = supervisor.step();
      if (pause.isPresent()) {
        return pause;
      }
    } catch (RuntimeException | Error e) {
      failures.add(Failures.of(e));
    }
    try {
      claim.leave();
    } catch (RuntimeException | Error e) {
      failures.add(Failures.of(e));
    }
    failures.addAll(0, supervisor.failures());
    Outcome outcome = claim.blankOutcome();
    OptionalInt status = supervisor.exitStatus();
    outcome = status.isPresent() ? outcome.withExitStatus(status.getAsInt()) : outcome;
    threads.running.decrementAndGet();
    result.complete(failures.isEmpty() ? outcome : outcome.withFailure(Failures.joined(failures)));
    return Optional.empty();
  }
}
