package org.condorcod;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.wire.Deadline;

/** Waiting for a startd, which tells nobody when a claim changes. */
final class Polling {
  private static final long SHORTEST_MILLIS = 5;
  private static final long LONGEST_MILLIS = 500;

  private Polling() {}

  /**
   * Tests the condition ever more rarely, so that the delay stays small beside the wait. Returns
   * false if the deadline passes first.
   */
  static boolean until(Deadline deadline, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long waited = (System.nanoTime() - start) / 1_000_000;
      long delay = Math.max(SHORTEST_MILLIS, Math.min(waited / 10, LONGEST_MILLIS));
      sleep(deadline.atMost(Duration.ofMillis(delay)).remaining());
      if (deadline.expired()) {
        return false;
      }
    }
    return true;
  }

  static void sleep(Duration time) {
    try {
      Thread.sleep(Math.max(1, time.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw interrupted();
    }
  }

  static CodException interrupted() {
    return new CodException(Reason.CANCELLED, "The call was interrupted.");
  }
}
