package org.condorcod;

import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.jspecify.annotations.Nullable;

/** How many claims to make over a target's matching slots. Immutable. */
public final class Spread {
  /** One object, so that spreads with no listener are equal. */
  @SuppressWarnings("UnnecessaryLambda")
  private static final IntConsumer NO_LISTENER = granted -> {};

  private final int count;
  private final int minimum;
  private final IntConsumer listener;
  private final Optional<BiConsumer<String, CodException>> missed;

  private Spread(
      int count,
      int minimum,
      IntConsumer listener,
      Optional<BiConsumer<String, CodException>> missed) {
    this.missed = missed;
    this.count = count;
    this.minimum = minimum;
    this.listener = listener;
  }

  /** This many claims, or none at all. Where there are fewer slots, some get several claims. */
  public static Spread of(int count) {
    return new Spread(checked(count, Limits.CLAIMS_AT_ONCE), count, NO_LISTENER, Optional.empty());
  }

  /**
   * One claim on each machine that has a matching slot, in the order of their names. The call fails
   * only if no machine grants one.
   *
   * @param missed is given the name of each machine that grants none, and the reason, before the
   *     call goes on. If it throws, the claims are released and the call throws the same.
   */
  public static Spread everyMachine(BiConsumer<String, CodException> missed) {
    return new Spread(Limits.CLAIMS_AT_ONCE, 1, NO_LISTENER, Optional.of(missed));
  }

  /** Accepts fewer claims, down to this many. */
  public Spread atLeast(int fewest) {
    return new Spread(count(), checked(fewest, count()), listener, missed);
  }

  /**
   * Tells the listener how many claims have been granted so far, from one thread at a time. If the
   * listener throws, the claims are released and the call throws the same.
   */
  public Spread reportingTo(IntConsumer listener) {
    return new Spread(count(), minimum(), listener, missed);
  }

  /** How many claims are wanted. For {@link #everyMachine}, the most that a call makes. */
  public int count() {
    return count;
  }

  /** How many claims are enough. */
  public int minimum() {
    return minimum;
  }

  /** The listener that was given to {@link #reportingTo}, or one that does nothing. */
  public IntConsumer listener() {
    return listener;
  }

  /** The listener that was given to {@link #everyMachine}. Empty for a number of claims. */
  public Optional<BiConsumer<String, CodException>> missedMachineListener() {
    return missed;
  }

  private static int checked(int number, int most) {
    if (number < 1 || number > most) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "The number of claims must be from 1 to " + most + ", not " + number + ".");
    }
    return number;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Spread spread
        && count == spread.count
        && minimum == spread.minimum
        && listener.equals(spread.listener)
        && missed.equals(spread.missed);
  }

  @Override
  public int hashCode() {
    return Objects.hash(count, minimum, listener, missed);
  }

  @Override
  public String toString() {
    return "Spread["
        + (missed.isPresent() ? "every machine" : count)
        + (minimum() < count() ? ", at least " + minimum() : "")
        + "]";
  }
}
