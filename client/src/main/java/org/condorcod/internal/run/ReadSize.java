package org.condorcod.internal.run;

import java.time.Duration;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import org.condorcod.internal.concurrent.Deadline;

/**
 * How much of a job's stream to ask for at once. Each read takes a connection, so large ones are
 * faster. But a read that times out brings nothing, so a slow link needs small ones.
 */
final class ReadSize {
  private static final int SMALLEST = 16 << 10;

  /** Each running program may hold one read in memory. */
  private static final int LARGEST_AMONG_MANY = 1 << 20;

  private static final int LARGEST = 4 << 20;
  private static final Duration QUICK = Duration.ofSeconds(1);

  private final IntSupplier runningPrograms;
  private int size = LARGEST_AMONG_MANY;

  ReadSize(IntSupplier runningPrograms) {
    this.runningPrograms = runningPrograms;
  }

  /** Reads some of the available bytes. The size halves after a failure, and grows when it can. */
  byte[] read(long available, IntFunction<byte[]> reader) {
    int allowed = Math.min(size, runningPrograms.getAsInt() > 1 ? LARGEST_AMONG_MANY : LARGEST);
    Deadline soon = Deadline.after(QUICK);
    size = Math.max(SMALLEST, allowed / 2);
    byte[] bytes = reader.apply((int) Math.min(allowed, available));
    size = bytes.length == allowed && !soon.expired() ? 2 * allowed : allowed;
    return bytes;
  }
}
