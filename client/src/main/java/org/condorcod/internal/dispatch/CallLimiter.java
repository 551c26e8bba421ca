package org.condorcod.internal.dispatch;

import java.time.Duration;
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
  private static final int MAX_QUERIES = 8;

  private final int maxCalls;
  private final long permitNanos;

  /** Oldest first. */
  private final Deque<Permit> permits = new ArrayDeque<>();

  /** In their order of arrival, or calls that poll would keep the others waiting. */
  private final Deque<Thread> waiting = new ArrayDeque<>();

  private CallLimiter(int maxCalls, Duration permitLife) {
    this.maxCalls = maxCalls;
    this.permitNanos = permitLife.toNanos();
  }

  static CallLimiter forCommands() {
    return new CallLimiter(MAX_CALLS, Duration.ofMillis(250));
  }

  /** A startd with many claims is slow to answer a query, and renewals wait behind each one. */
  static CallLimiter forQueries() {
    return new CallLimiter(MAX_QUERIES, Duration.ofSeconds(5));
  }

  /** One call's permit. Releasing it twice does no harm. */
  final class Permit {
    private final long expiry = System.nanoTime() + permitNanos;

    void release() {
      synchronized (CallLimiter.this) {
        if (permits.remove(this)) {
          CallLimiter.this.notifyAll();
        }
      }
    }
  }

  synchronized Permit acquire(Deadline deadline) {
    Thread self = Thread.currentThread();
    waiting.addLast(self);
    try {
      while (!self.equals(waiting.getFirst())) {
        await(this, Long.MAX_VALUE, deadline);
      }
      while (permits.size() >= maxCalls) {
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
    } finally {
      waiting.remove(self);
      notifyAll();
    }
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
