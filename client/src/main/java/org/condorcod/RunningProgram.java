package org.condorcod;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.run.RunningCopy;

/**
 * A program that runs on a claim, in the manner of {@link Process}. Thread-safe. The client's
 * shared threads relay its input and output and renew its claim, so it has no thread of its own.
 *
 * <p>It counts as ended once all its output and downloads have arrived, and its claim is idle.
 */
public final class RunningProgram implements AutoCloseable {
  private final RunningCopy copy;

  RunningProgram(RunningCopy copy) {
    this.copy = copy;
  }

  /**
   * Waits for the program to end. An interrupt fails the wait with {@code CANCELLED}, and leaves
   * the program running.
   */
  public Outcome waitFor() {
    copy.await(Deadline.never());
    return copy.result().join();
  }

  /** As {@link #waitFor()}, for no longer than this. Returns whether the program has ended. */
  public boolean waitFor(Duration timeout) {
    return copy.await(Deadline.after(timeout));
  }

  /**
   * A future that completes when the program has ended. Cancelling it does nothing to the program.
   * Its dependent actions do not run on the client's threads, and may block.
   */
  public CompletableFuture<Outcome> onExit() {
    return copy.result().thenApplyAsync(outcome -> outcome);
  }

  /** Whether the program has not ended yet. */
  public boolean isAlive() {
    return !copy.result().isDone();
  }

  /**
   * The exit status, as a shell gives it: 128 + n after signal n.
   *
   * @throws CodException with {@code WRONG_STATE} while the program is alive; or the reason why it
   *     has no status
   */
  public int exitValue() {
    if (isAlive()) {
      throw new CodException(Reason.WRONG_STATE, "The program has not ended yet.");
    }
    Outcome outcome = waitFor();
    if (outcome.exitStatus().isEmpty()) {
      throw outcome
          .failure()
          .orElse(
              new CodException(Reason.OUTCOME_UNKNOWN, "The program's status cannot be learned."));
    }
    return outcome.exitStatus().getAsInt();
  }

  /**
   * Has the signal sent to the program's own process, as {@code kill} would. It does not wait.
   * Signals arrive once each, and in order. One that comes after the program's end does nothing.
   */
  public void signal(Signal signal) {
    copy.signal(signal);
  }

  /** Has the program sent TERM, and KILL after the client's grace period. It does not wait. */
  public void destroy() {
    copy.stop(Vacate.GRACEFUL);
  }

  /** Has the program sent KILL. It does not wait. */
  public void destroyForcibly() {
    copy.stop(Vacate.FAST);
  }

  /** Destroys the program if it is alive, and waits for its end, on an interrupted thread too. */
  @Override
  public void close() {
    RunningCopy.stopAll(List.of(copy));
  }
}
