package org.condorcod.internal.concurrent;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for a condition by testing it again and again: a startd announces no changes. */
public final class Polling {
  private static final long SHORTEST_MILLIS = 5;
  private static final long LONGEST_MILLIS = 500;

  private Polling() {}

  /**
   * Tests the condition ever more rarely, so that the delay stays small beside the wait. Returns
   * false if the deadline passes first.
   */
  public static boolean until(Deadline deadline, BooleanSupplier condition) {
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

  public static void sleep(Duration time) {
    try {
      Thread.sleep(Math.max(1, time.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Interrupts.cancelled();
    }
  }
}
