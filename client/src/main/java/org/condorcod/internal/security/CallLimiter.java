package org.condorcod.internal.security;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.wire.Deadline;
import org.condorcod.internal.wire.Failures;

/**
 * Bounds the calls that press on one daemon, which serves them one by one. A turn lapses by itself,
 * so calls that wait long for their reply, such as deactivate, never shut others out.
 */
final class CallLimiter {
  static final int WIDTH = 64;
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** Oldest first. */
  private final Deque<Turn> turns = new ArrayDeque<>();

  /** One call's place. Leaving twice does no harm. */
  final class Turn {
    private final long lapse = System.nanoTime() + TURN_NANOS;

    void leave() {
      synchronized (CallLimiter.this) {
        if (turns.remove(this)) {
          CallLimiter.this.notify();
        }
      }
    }
  }

  synchronized Turn enter(Deadline deadline) {
    while (turns.size() >= WIDTH) {
      long untilLapse = turns.getFirst().lapse - System.nanoTime();
      if (untilLapse <= 0) {
        turns.removeFirst();
      } else {
        await(this, untilLapse, deadline);
      }
    }
    Turn turn = new Turn();
    turns.addLast(turn);
    return turn;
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
      throw Failures.cancelled();
    }
  }
}
