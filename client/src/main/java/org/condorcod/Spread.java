package org.condorcod;

import java.util.function.IntConsumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;

/** How many claims to make over a target's matching slots. Immutable. */
public final class Spread {
  private final int count;
  private final int minimum;
  private final IntConsumer progress;

  private Spread(int count, int minimum, IntConsumer progress) {
    this.count = count;
    this.minimum = minimum;
    this.progress = progress;
  }

  /** This many claims, or none at all. Where there are fewer slots, some get several claims. */
  public static Spread of(int count) {
    return new Spread(checked(count, Limits.CLAIMS_AT_ONCE), count, granted -> {});
  }

  /** Settles for fewer claims, down to this many. */
  public Spread atLeast(int fewest) {
    return new Spread(count, checked(fewest, count), progress);
  }

  /** Tells the listener how many claims have been granted so far, from one thread at a time. */
  public Spread reportingTo(IntConsumer listener) {
    return new Spread(count, minimum, listener);
  }

  private static int checked(int number, int most) {
    if (number < 1 || number > most) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "The number of claims must be from 1 to " + most + ", not " + number + ".");
    }
    return number;
  }

  int count() {
    return count;
  }

  int minimum() {
    return minimum;
  }

  IntConsumer progress() {
    return progress;
  }
}
