package org.condorcod.internal.concurrent;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Puts a deadline on work that has none of its own, such as a name look-up or a Unix socket. */
public final class Blocking {
  private static final int CHECK_MILLIS = 50;

  private Blocking() {}

  /**
   * Runs the work on its own thread, which is interrupted and left alone if it takes too long.
   *
   * @param tooSlow the message of the exception for that case
   * @param check is run now and then, and may end the wait by throwing
   */
  public static <T> T call(Deadline deadline, String tooSlow, Runnable check, Callable<T> work)
      throws IOException {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task, "condor-cod-blocking");
    thread.setDaemon(true);
    thread.start();
    try {
      while (true) {
        try {
          return task.get(Math.min(CHECK_MILLIS, deadline.timeoutMillis()), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
          check.run();
          if (deadline.expired()) {
            throw new IOException(tooSlow, e);
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Interrupts.cancelled();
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
