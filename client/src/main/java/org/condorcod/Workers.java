package org.condorcod;

import java.util.concurrent.CompletableFuture;
import org.condorcod.error.CodException;
import org.condorcod.internal.run.WorkerPool;

/**
 * Claims that are held for short tasks. Each worker runs one task at a time, and tasks start in the
 * order in which they were submitted. Thread-safe.
 */
public final class Workers implements AutoCloseable {
  private final WorkerPool pool;

  Workers(WorkerPool pool) {
    this.pool = pool;
  }

  /**
   * Queues a task. It runs in a new folder that holds the shared files and its own uploads, unless
   * it {@link Program#in names a folder}. Its input is read to the end before it starts. Its output
   * is written in one piece when it has ended, and its downloads arrive, before the future
   * completes.
   *
   * @return its outcome, also after a failure. Cancelling it ends the task's processes, by TERM and
   *     after the grace period by KILL, and drops its output
   * @throws CodException if its uploads cannot be read, or the workers are closed
   */
  public CompletableFuture<Outcome> submit(Program task) {
    return pool.submit(task);
  }

  /** Cancels the tasks that have not ended, and releases the claims. */
  @Override
  public void close() {
    pool.close();
  }
}
