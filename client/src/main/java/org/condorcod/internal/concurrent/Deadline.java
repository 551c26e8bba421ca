package org.condorcod.internal.concurrent;

import java.time.Duration;

/** The moment by which a call must end, on the monotonic clock. */
public final class Deadline {
  /** Longer than any process runs, but small enough for sums of nanoseconds not to overflow. */
  private static final Duration FOR_EVER = Duration.ofDays(100 * 365);

  private final long end;

  private Deadline(long end) {
    this.end = end;
  }

  /** The deadline that passes {@code time} from now. */
  public static Deadline after(Duration time) {
    long nanos = time.isNegative() ? 0 : (time.compareTo(FOR_EVER) < 0 ? time : FOR_EVER).toNanos();
    return new Deadline(System.nanoTime() + nanos);
  }

  /** A deadline that does not pass. */
  public static Deadline never() {
    return after(FOR_EVER);
  }

  /** The time left; zero once the deadline has passed. */
  public Duration remaining() {
    return Duration.ofNanos(remainingNanos());
  }

  /** The time left in nanoseconds; zero once the deadline has passed. */
  public long remainingNanos() {
    return Math.max(0, end - System.nanoTime());
  }

  /** Whether no time is left. */
  public boolean expired() {
    return remainingNanos() == 0;
  }

  /** This deadline, or the one {@code time} from now if that is sooner. */
  public Deadline atMost(Duration time) {
    Deadline other = after(time);
    return other.end - end < 0 ? other : this;
  }

  /** Half way to this deadline, for a step that must leave time for another. */
  public Deadline half() {
    return atMost(remaining().dividedBy(2));
  }

  /** The time left as a socket timeout: rounded up, and never 0, which would mean no timeout. */
  public int timeoutMillis() {
    return (int) Math.min(Integer.MAX_VALUE, remainingNanos() / 1_000_000 + 1);
  }
}
