package org.condorcod.internal.run;

import java.time.Duration;
import java.util.function.LongSupplier;

/** A time that runs out, on a clock that tests can set. It does not run until it is started. */
final class Countdown {
  private static final Duration FOR_EVER = Duration.ofDays(100 * 365);

  private final LongSupplier nanoTime;
  private boolean running;
  private long end;

  Countdown(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  void start(Duration time) {
    running = true;
    end = nanoTime.getAsLong() + (time.compareTo(FOR_EVER) < 0 ? time : FOR_EVER).toNanos();
  }

  void startOnce(Duration time) {
    if (!running) {
      start(time);
    }
  }

  void restartIfRunning(Duration time) {
    if (running) {
      start(time);
    }
  }

  void stop() {
    running = false;
  }

  boolean isOver() {
    return running && nanoTime.getAsLong() - end >= 0;
  }
}
