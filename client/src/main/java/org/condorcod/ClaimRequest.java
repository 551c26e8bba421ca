package org.condorcod;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/** What to claim, where, and for how long. Immutable: each method returns a changed copy. */
public final class ClaimRequest {
  private final Target target;
  private final Optional<Expr> requirements;
  private final Optional<Duration> lease;

  private ClaimRequest(Target target, Optional<Expr> requirements, Optional<Duration> lease) {
    this.target = target;
    this.requirements = requirements;
    this.lease = lease;
  }

  /** Any slot of the target, with no lease: the claim lasts until it is released. */
  public static ClaimRequest on(Target target) {
    return new ClaimRequest(target, Optional.empty(), Optional.empty());
  }

  /** Only a slot whose ad makes this expression true, as well as any given before. */
  public ClaimRequest requiring(Expr expression) {
    Expr all = requirements.map(before -> before.and(expression)).orElse(expression);
    return new ClaimRequest(target, Optional.of(all), lease);
  }

  /**
   * Ends the claim once it has not been renewed for this long, in whole seconds. {@link
   * Claim#activate} says when that ends the claim's job too.
   */
  public ClaimRequest withLease(Duration length) {
    return new ClaimRequest(target, requirements, Optional.of(checkedLease(length)));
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
        && lease.equals(request.lease);
  }

  @Override
  public int hashCode() {
    return Objects.hash(target, requirements, lease);
  }

  @Override
  public String toString() {
    return "ClaimRequest["
        + target()
        + requirements().map(expression -> ", requiring " + expression).orElse("")
        + lease().map(length -> ", lease " + length.toSeconds() + " s").orElse("")
        + "]";
  }
}
