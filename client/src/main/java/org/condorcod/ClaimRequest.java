package org.condorcod;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/** What to claim, where, and for how long. Immutable: each method returns a changed copy. */
public final class ClaimRequest {
  private final Target target;
  private final @Nullable Expr requirements;
  private final @Nullable Duration lease;

  private ClaimRequest(Target target, @Nullable Expr requirements, @Nullable Duration lease) {
    this.target = target;
    this.requirements = requirements;
    this.lease = lease;
  }

  /** Any slot of the target, with no lease: the claim lasts until it is released. */
  public static ClaimRequest on(Target target) {
    return new ClaimRequest(target, null, null);
  }

  /** Only a slot whose ad makes this expression true, as well as any given before. */
  public ClaimRequest requiring(Expr expression) {
    return new ClaimRequest(
        target, requirements == null ? expression : requirements.and(expression), lease);
  }

  /** Has the startd end the claim once it has not been renewed for this long, in whole seconds. */
  public ClaimRequest withLease(Duration length) {
    return new ClaimRequest(target, requirements, checkedLease(length));
  }

  static Duration checkedLease(Duration length) {
    if (length.toSeconds() < 1 || length.toSeconds() > Integer.MAX_VALUE) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "A lease lasts from 1 to 2147483647 seconds, not " + length.toSeconds() + ".");
    }
    return Duration.ofSeconds(length.toSeconds());
  }

  Target target() {
    return target;
  }

  Expr requirements() {
    return requirements == null ? Expr.of(true) : requirements;
  }

  Optional<Duration> lease() {
    return Optional.ofNullable(lease);
  }
}
