package org.condorcod.internal.run;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.wire.Deadline;

/**
 * Copies a job's output. It writes on a thread of its own, because no interrupt ends a write to a
 * pipe that nobody reads, and the claim must be released all the same.
 */
final class OutputRelay implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final List<FileTail> tails;
  private final boolean wholeLines;
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread thread = new Thread(work, "condor-cod-relay");
            thread.setDaemon(true);
            return thread;
          });

  OutputRelay(Spool spool, ProgramSpec program, boolean wholeLines) {
    this.wholeLines = wholeLines;
    tails =
        List.of(
            new FileTail(spool.file("out"), program.out()),
            new FileTail(spool.file("err"), program.err()));
  }

  /** Copies what has come so far. */
  void copy() {
    await(() -> tails.forEach(tail -> tail.copy(wholeLines)), Deadline.never());
  }

  /** Copies the rest. After an interrupt, a stalled reader is not waited for long. */
  void finish() {
    boolean interrupted = Thread.interrupted();
    try {
      await(
          () -> tails.forEach(tail -> tail.finish(wholeLines)),
          interrupted ? Deadline.after(PATIENCE) : Deadline.never());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void await(Runnable work, Deadline deadline) {
    try {
      writer.submit(work).get(deadline.remaining().toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException | TimeoutException e) {
      Thread.currentThread().interrupt();
      throw Interrupts.cancelled();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    writer.shutdownNow();
  }
}
