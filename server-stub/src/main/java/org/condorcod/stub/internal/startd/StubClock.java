package org.condorcod.stub.internal.startd;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** A clock that runs with real time, never goes back, and can be put forward. */
public final class StubClock implements InstantSource {
  private final long startNanos = System.nanoTime();
  private Instant start = Instant.now();

  @Override
  public synchronized Instant instant() {
    return start.plusNanos(System.nanoTime() - startNanos);
  }

  synchronized void advance(Duration by) {
    start = start.plus(by);
  }
}
