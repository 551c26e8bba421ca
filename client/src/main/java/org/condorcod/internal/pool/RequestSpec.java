package org.condorcod.internal.pool;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.startd.TargetSpec;

/** What to claim, where, and for how long. */
public record RequestSpec(
    TargetSpec target, Optional<Expr> requirements, Optional<Duration> lease) {

  public static RequestSpec on(TargetSpec target) {
    return new RequestSpec(target, Optional.empty(), Optional.empty());
  }

  public RequestSpec requiring(Expr expression) {
    Expr all = requirements.map(before -> before.and(expression)).orElse(expression);
    return new RequestSpec(target, Optional.of(all), lease);
  }

  public RequestSpec withLease(Duration length) {
    return new RequestSpec(target, requirements, Optional.of(checkedLease(length)));
  }

  /** The length in whole seconds, if a startd can take it as a lease. */
  public static Duration checkedLease(Duration length) {
    if (length.toSeconds() < 1 || length.toSeconds() > Integer.MAX_VALUE) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "A lease lasts from 1 to 2147483647 seconds, not " + length.toSeconds() + ".");
    }
    return Duration.ofSeconds(length.toSeconds());
  }

  /** What a slot must meet. */
  Expr constraint() {
    return requirements.orElse(Expr.of(true));
  }
}
