package org.condorcod.testing;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for conditions, so that no test sleeps for a fixed time. */
public final class Await {
  /** Long enough for a loaded machine. Only a failing test waits this long. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private Await() {}

  /** Returns once the condition holds, and fails the test if it never does. */
  public static void until(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    for (long pause = 5; !condition.getAsBoolean(); pause = Math.min(2 * pause, 200)) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new AssertionError("Waited " + PATIENCE.toSeconds() + " s in vain for: " + what);
      }
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new AssertionError("Interrupted while waiting for: " + what, e);
      }
    }
  }
}
