package org.condorcod.internal.concurrent;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Works through a list on threads that all end before the call does. */
public final class Parallel {
  /** Enough to hide a long round trip; the connector keeps any one startd from being flooded. */
  public static final int THREADS = 32;

  private Parallel() {}

  /**
   * Does the action for each item. After an exception or an interrupt no further item is begun, and
   * the call fails once those under way have ended.
   *
   * @param patience how long the actions under way may go on before they are interrupted too
   */
  public static <T> void forEach(
      List<T> items, int threads, Duration patience, Consumer<T> action) {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable work =
        () -> {
          try {
            for (int i; failure.get() == null && (i = next.getAndIncrement()) < items.size(); ) {
              action.accept(items.get(i));
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<Thread> workers = new ArrayList<>();
    for (int i = 0; i < Math.min(threads, items.size()); i++) {
      Thread worker = new Thread(work, "condor-cod-worker");
      worker.setDaemon(true);
      worker.start();
      workers.add(worker);
    }
    if (!join(workers, Deadline.never())) {
      Thread.currentThread().interrupt();
      failure.set(Interrupts.cancelled());
      Thread.interrupted(); // Or the joins would not wait.
      join(workers, Deadline.after(patience));
      do {
        workers.forEach(Thread::interrupt);
      } while (!join(workers, Deadline.never()));
      Thread.currentThread().interrupt();
    }
    if (failure.get() instanceof Error error) {
      throw error;
    } else if (failure.get() instanceof RuntimeException exception) {
      throw exception;
    }
  }

  /** Returns false if interrupted. */
  private static boolean join(List<Thread> workers, Deadline deadline) {
    try {
      for (Thread worker : workers) {
        worker.join(Math.max(1, deadline.remaining().toMillis()));
      }
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }
}
