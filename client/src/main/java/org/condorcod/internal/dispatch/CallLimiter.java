package org.condorcod.internal.dispatch;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;

/**
 * Limits the concurrent calls to one daemon, which serves them one by one. A permit expires by
 * itself, so calls that wait long for their reply, such as deactivate, never block others.
 */
final class CallLimiter {
  static final int MAX_CALLS = 64;
  private static final long PERMIT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** Oldest first. */
  private final Deque<Permit> permits = new ArrayDeque<>();

  /** One call's permit. Releasing it twice does no harm. */
  final class Permit {
    private final long expiry = System.nanoTime() + PERMIT_NANOS;

    void release() {
      synchronized (CallLimiter.this) {
        if (permits.remove(this)) {
          CallLimiter.this.notify();
        }
      }
    }
  }

  synchronized Permit acquire(Deadline deadline) {
    while (permits.size() >= MAX_CALLS) {
      long untilExpiry = permits.getFirst().expiry - System.nanoTime();
      if (untilExpiry <= 0) {
        permits.removeFirst();
      } else {
        await(this, untilExpiry, deadline);
      }
    }
    Permit permit = new Permit();
    permits.addLast(permit);
    return permit;
  }

  /** Waits on a monitor that the caller holds, for other calls to the same daemon. */
  static void await(Object monitor, long nanos, Deadline deadline) {
    if (deadline.expired()) {
      throw new CodException(
          Reason.TIMEOUT,
          "The daemon did not answer earlier calls in time, so this one was not sent. It may be"
              + " overloaded or hung: look at its log, or allow a longer timeout.");
    }
    try {
      TimeUnit.NANOSECONDS.timedWait(monitor, Math.min(nanos, deadline.remainingNanos()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Interrupts.cancelled();
    }
  }
}
