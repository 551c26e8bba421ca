package org.condorcod.internal.security.auth;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.wire.Failures;

/** Puts a deadline on work that has none of its own, such as a name look-up or a Unix socket. */
final class Blocking {
  /** Leaves time for another method: by default a daemon allows 20 s for all of them. */
  private static final Duration LONGEST = Duration.ofSeconds(15);

  private Blocking() {}

  /**
   * Runs the work on its own thread, which is interrupted if it takes too long.
   *
   * @param server names the server that the work waits for
   */
  static <T> T call(String server, Deadline deadline, Callable<T> work) throws IOException {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task, "condor-cod-credentials");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(deadline.half().atMost(LONGEST).remainingNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw new IOException(server + " did not answer in time", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failures.cancelled();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e.getCause());
    } finally {
      task.cancel(true);
    }
  }
}
