package org.condorcod.internal.lease;

import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The clock and the threads of automatic renewal. There are no threads until there is a lease. */
public final class ExecutorTimers implements LeaseRenewer.Timers {
  /** With the threads of a large request, and the JVM's own, this stays under 64. */
  private static final int WORKERS = 20;

  private @Nullable ScheduledThreadPoolExecutor timer;
  private @Nullable ThreadPoolExecutor workers;

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public synchronized Runnable after(long nanos, Runnable task) {
    if (timer == null) {
      timer = new ScheduledThreadPoolExecutor(1, ExecutorTimers::daemon);
      timer.setRemoveOnCancelPolicy(true);
    }
    Future<?> scheduled = timer.schedule(task, nanos, TimeUnit.NANOSECONDS);
    return () -> scheduled.cancel(false);
  }

  @Override
  public synchronized void inBackground(Runnable task) {
    if (workers == null) {
      workers =
          new ThreadPoolExecutor(
              WORKERS,
              WORKERS,
              1,
              TimeUnit.MINUTES,
              new LinkedBlockingQueue<>(),
              ExecutorTimers::daemon);
      workers.allowCoreThreadTimeOut(true);
    }
    workers.execute(task);
  }

  /** A renewal that is interrupted gets a moment to release its second claim. */
  @Override
  public void close() {
    ThreadPoolExecutor busy = stop();
    try {
      if (busy != null) {
        busy.awaitTermination(1, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized @Nullable ThreadPoolExecutor stop() {
    if (timer != null) {
      timer.shutdownNow();
    }
    if (workers != null) {
      workers.shutdownNow();
    }
    return workers;
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "condor-cod-lease");
    thread.setDaemon(true);
    return thread;
  }
}
