package org.condorcod.internal.run;

import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The threads that all running programs of a client share. There are none until one runs. */
public final class RunThreads implements AutoCloseable {
  /** With the threads of automatic renewal, and the JVM's own, this stays under 64. */
  private static final int POLLERS = 14;

  private static final long IDLE_SECONDS = 5;

  private final ScheduledThreadPoolExecutor pollers =
      new ScheduledThreadPoolExecutor(POLLERS, RunThreads::daemon);

  /** It grows only while the user's streams block. */
  private final ThreadPoolExecutor blocking =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          RunThreads::daemon);

  /** How many programs are running. */
  final AtomicInteger running = new AtomicInteger();

  public RunThreads() {
    pollers.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    pollers.allowCoreThreadTimeOut(true);
  }

  /** Returns false if the client has been closed. */
  @SuppressWarnings("FutureReturnValueIgnored") // A step handles its own failures.
  boolean schedule(Runnable step, Duration delay) {
    try {
      pollers.schedule(step, delay.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (RejectedExecutionException e) {
      return false;
    }
  }

  /** Runs work on one of the user's streams, which may block for ever. */
  void runBlocking(Runnable work) {
    blocking.execute(work);
  }

  /** Steps that are scheduled still run, so that each program gets its outcome. */
  @Override
  public void close() {
    pollers.shutdown();
    blocking.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "condor-cod-run");
    thread.setDaemon(true);
    return thread;
  }
}
