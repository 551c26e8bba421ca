package org.condorcod;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.jspecify.annotations.Nullable;

/** What to claim, where, and for how long. Immutable: each method returns a changed copy. */
public final class ClaimRequest {
  private final Target target;
  private final Optional<Expr> requirements;
  private final Optional<Duration> lease;
  private final Choice choice;

  private record Choice(boolean freeOnly, Optional<Expr> rank, int cpus) {}

  private ClaimRequest(
      Target target, Optional<Expr> requirements, Optional<Duration> lease, Choice choice) {
    this.target = target;
    this.requirements = requirements;
    this.lease = lease;
    this.choice = choice;
  }

  /**
   * The slot of the target where a job costs others least, with no lease: the claim lasts until it
   * is released. {@link CodClient#slots} shows the order.
   */
  public static ClaimRequest on(Target target) {
    return new ClaimRequest(
        target, Optional.empty(), Optional.empty(), new Choice(false, Optional.empty(), 1));
  }

  /** Only a slot whose ad makes this expression true, as well as any given before. */
  public ClaimRequest requiring(Expr expression) {
    Expr all = requirements.map(before -> before.and(expression)).orElse(expression);
    return new ClaimRequest(target, Optional.of(all), lease, choice);
  }

  /**
   * Ends the claim once it has not been renewed for this long, in whole seconds. {@link
   * Claim#activate} says when that ends the claim's job too.
   */
  public ClaimRequest withLease(Duration length) {
    return new ClaimRequest(target, requirements, Optional.of(checkedLease(length)), choice);
  }

  /**
   * Only a slot with {@link #cpus()} free cores. Without one, the request fails with {@code
   * NO_MATCHING_SLOT}.
   */
  public ClaimRequest freeOnly() {
    return with(new Choice(true, rank(), cpus()));
  }

  /**
   * Prefers the slot whose ad gives this expression the highest value. As in a job's {@code Rank},
   * true is 1, and what is no number is 0. A slot with free cores still comes before one without.
   */
  public ClaimRequest rankedBy(Expr expression) {
    return with(new Choice(isFreeOnly(), Optional.of(expression), cpus()));
  }

  /**
   * Has each claim count for this many cores when slots are chosen. Nothing is reserved, and the
   * job is not limited. To tell other clients, the request runs {@code /bin/true} on the claim.
   */
  public ClaimRequest withCpus(int count) {
    if (count < 1 || count > Limits.CPUS) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "A claim counts for 1 to " + Limits.CPUS + " cores, not " + count + ".");
    }
    return with(new Choice(isFreeOnly(), rank(), count));
  }

  /** Where the claim is requested. */
  public Target target() {
    return target;
  }

  /** All that was given to {@link #requiring}, joined by {@code &&}. */
  public Optional<Expr> requirements() {
    return requirements;
  }

  /** The lease, if the request has one. */
  public Optional<Duration> lease() {
    return lease;
  }

  /** Whether {@link #freeOnly()} was asked for. */
  public boolean isFreeOnly() {
    return choice.freeOnly();
  }

  /** The expression that was given to {@link #rankedBy}. */
  public Optional<Expr> rank() {
    return choice.rank();
  }

  /** How many cores each claim counts for: one, without {@link #withCpus}. */
  public int cpus() {
    return choice.cpus();
  }

  private ClaimRequest with(Choice other) {
    return new ClaimRequest(target, requirements, lease, other);
  }

  /** The length in whole seconds, if a startd can take it as a lease. */
  static Duration checkedLease(Duration length) {
    if (length.toSeconds() < 1 || length.toSeconds() > Integer.MAX_VALUE) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "A lease lasts from 1 to 2147483647 seconds, not " + length.toSeconds() + ".");
    }
    return Duration.ofSeconds(length.toSeconds());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClaimRequest request
        && target.equals(request.target)
        && requirements.equals(request.requirements)
        && lease.equals(request.lease)
        && choice.equals(request.choice);
  }

  @Override
  public int hashCode() {
    return Objects.hash(target, requirements, lease, choice);
  }

  @Override
  public String toString() {
    return "ClaimRequest["
        + target()
        + requirements().map(expression -> ", requiring " + expression).orElse("")
        + lease().map(length -> ", lease " + length.toSeconds() + " s").orElse("")
        + (isFreeOnly() ? ", free only" : "")
        + rank().map(expression -> ", ranked by " + expression).orElse("")
        + (cpus() > 1 ? ", " + cpus() + " cores" : "")
        + "]";
  }
}
