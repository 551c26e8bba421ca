package org.condorcod.internal.run;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Spread;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** Hands tasks to workers, suspends the idle ones, and replaces the lost ones. Thread-safe. */
public final class WorkerPool implements AutoCloseable {
  private static final Log LOG = Log.of(WorkerPool.class);

  /** After a worker could not be replaced. */
  private static final Duration RETRY_INTERVAL = Duration.ofSeconds(5);

  private final WorkerSupply supply;
  private final List<Seat> seats = new ArrayList<>();
  private final Deque<Task> queue = new ArrayDeque<>();
  private final Set<Task> unfinished = ConcurrentHashMap.newKeySet();

  /**
   * The one that worked last comes first, so that a trickle of tasks leaves the others suspended.
   */
  private final List<Seat> idle = new ArrayList<>();

  /** How many are being resumed or replaced, each for a task in the queue. */
  private int waking;

  /** What a task gets while there is no worker, and none can be had. */
  private @Nullable Outcome outage;

  private Deadline outageEnd = Deadline.never();
  private boolean closed;

  public WorkerPool(WorkerSupply supply, Spread spread) {
    this.supply = supply;
    supply.start(spread).forEach(worker -> seats.add(new Seat(worker)));
    idle.addAll(seats);
    seats.forEach(seat -> seat.thread.start());
  }

  public CompletableFuture<Outcome> submit(Program program) {
    var task = new Task(program);
    synchronized (this) {
      if (closed) {
        throw new CodException(Reason.CANCELLED, "The workers were closed.");
      }
      unfinished.add(task);
      if (outage != null && !outageEnd.expired()) {
        task.finish(outage);
      } else {
        queue.add(task);
        notifyAll();
      }
    }
    var unused = task.result.whenComplete((outcome, failure) -> unfinished.remove(task));
    return task.result;
  }

  @Override
  public void close() {
    List<Worker> workers = Interrupts.deferring(interrupted -> stopSeats());
    List.copyOf(unfinished).forEach(task -> task.result.cancel(false));
    List<String> left = WorkerSupply.close(workers);
    if (!left.isEmpty()) {
      throw new CodException(
              Reason.OUTCOME_UNKNOWN,
              "A worker could not be released. It ends when its lease runs out.")
          .withClaimsLeft(left);
    }
  }

  /**
   * Waits for the seats that use claims, but not for those that a user's stream may hold for ever.
   */
  private synchronized List<Worker> stopSeats() {
    boolean wasClosed = closed;
    closed = true;
    notifyAll();
    seats.stream().filter(seat -> seat.usesClaims).forEach(seat -> seat.thread.interrupt());
    while (seats.stream().anyMatch(seat -> seat.usesClaims) && pause(Deadline.never())) {}
    return wasClosed
        ? List.of()
        : seats.stream().filter(seat -> !seat.vacant).map(seat -> seat.worker).toList();
  }

  /** Waits for a change, with the lock held. Returns false after an interrupt or the deadline. */
  @SuppressWarnings("WaitNotInLoop") // The callers loop.
  private boolean pause(Deadline deadline) {
    try {
      TimeUnit.NANOSECONDS.timedWait(this, deadline.remainingNanos());
      return !deadline.expired();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** A thread, with a worker or the last one that it had. The pool guards its state. */
  private final class Seat {
    final Thread thread = new Thread(this::serve, "condor-cod-tasks");
    volatile Worker worker;
    volatile boolean vacant;
    boolean usesClaims;
    boolean replacementFailed;

    Seat(Worker worker) {
      this.worker = worker;
      thread.setDaemon(true);
    }

    private void serve() {
      for (Runnable step; (step = nextStep()) != null; ) {
        step.run();
      }
    }

    /** Waits until there is something to do. Null once the pool is closed. */
    private @Nullable Runnable nextStep() {
      synchronized (WorkerPool.this) {
        Deadline rest =
            worker.isAwake() ? Deadline.after(supply.options().idleTime()) : Deadline.never();
        while (!closed && !isWanted() && pause(rest)) {}
        boolean wanted = isWanted();
        idle.remove(this);
        if (closed) {
          return null;
        } else if (wanted && worker.isAwake()) {
          Task task = queue.remove();
          return () -> run(task);
        }
        usesClaims = true;
        waking += wanted ? 1 : 0;
        return wanted ? this::wake : this::suspend;
      }
    }

    private boolean isWanted() {
      while (!queue.isEmpty() && queue.getFirst().result.isDone()) {
        queue.remove();
      }
      return idle.indexOf(this) + (worker.isAwake() ? 0 : waking) < queue.size();
    }

    private void rejoin() {
      synchronized (WorkerPool.this) {
        idle.add(worker.isAwake() ? 0 : idle.size(), this);
        usesClaims = false;
        WorkerPool.this.notifyAll();
      }
    }

    private void run(Task task) {
      Outcome outcome;
      try (var attempt = new TaskAttempt(worker, task)) {
        outcome = attempt.run();
      } catch (Worker.Lost lost) {
        outcome = afterLoss(task, lost.why);
      } catch (RuntimeException | Error e) {
        outcome = worker.blankOutcome().withFailure(Failures.of(e));
      }
      rejoin();
      if (outcome != null) {
        task.finish(outcome);
      }
    }

    /** Null if the task has no outcome yet, or is about to be cancelled. */
    private @Nullable Outcome afterLoss(Task task, CodException why) {
      Outcome outcome = worker.blankOutcome();
      if (why.reason() == Reason.FILE_ERROR || why.reason() == Reason.CANCELLED) {
        return outcome.withFailure(why); // A full disk or a closed client: the machine is not lost.
      }
      String message =
          "The worker on "
              + outcome.slot().orElseThrow()
              + " was lost: "
              + why.getMessage().lines().findFirst().orElse("");
      synchronized (WorkerPool.this) {
        if (closed) {
          return null;
        } else if (task.losses++ >= supply.options().retries()) {
          return outcome.withFailure(
              new CodException(Reason.OUTCOME_UNKNOWN, message, why)
                  .withClaimsLeft(why.claimsLeft()));
        }
        queue.addFirst(task);
      }
      LOG.warn("A task runs again. " + message);
      return null;
    }

    private void suspend() {
      try {
        if (worker.isAwake()) {
          worker.suspend();
        }
      } catch (CodException e) {
        if (e.reason() != Reason.CANCELLED && !worker.hasEnded()) {
          LOG.warn("Cannot suspend an idle worker. " + e.getMessage());
        }
      } finally {
        rejoin();
      }
    }

    private void wake() {
      CodException failure = null;
      try {
        if (!resumes()) {
          worker.close();
          vacant = true;
          worker = supply.startOne();
          vacant = false;
        }
      } catch (RuntimeException | Error e) {
        failure = Failures.of(e);
      }
      synchronized (WorkerPool.this) {
        waking--;
        usesClaims = false;
        replacementFailed = failure != null;
        WorkerPool.this.notifyAll();
        if (failure != null && !closed) {
          giveUpForNow(failure);
        }
      }
      rejoin();
    }

    private boolean resumes() {
      try {
        if (!worker.hasEnded()) {
          worker.resume();
        }
        return worker.isAwake();
      } catch (CodException e) {
        if (e.reason() == Reason.CANCELLED) {
          throw e;
        }
        LOG.warn("Cannot resume a worker, so it is replaced. " + e.getMessage());
        return false;
      }
    }

    private void giveUpForNow(CodException why) {
      Deadline retry = Deadline.after(RETRY_INTERVAL);
      if (seats.stream().allMatch(seat -> seat.replacementFailed)) {
        Outcome failed =
            Outcome.of(worker.claim.id())
                .withFailure(why.withNote("No worker is left, so the task did not run."));
        queue.forEach(task -> task.finish(failed));
        queue.clear();
        outage = failed;
        outageEnd = retry;
      } else {
        LOG.debug(() -> "Cannot replace a lost worker yet: " + why.getMessage());
      }
      while (!closed && pause(retry)) {}
    }
  }
}
