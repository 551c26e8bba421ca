package org.condorcod.cli;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.ClaimRequest;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;

/** The options that say what to claim, for {@code request} and {@code run}. */
final class RequestOptions {
  static final Option REQUIREMENTS =
      Option.value("requirements", "EXPR", "Only a slot whose ad makes this expression true.")
          .fromOriginal();
  static final Option LEASE =
      Option.value("lease", "TIME", "The startd ends the claim if it is not renewed for this long.")
          .fromOriginal();
  static final Option COUNT =
      Option.value(
          "count",
          "N",
          "Make N claims over the matching slots, or none at all. With no target, it uses the"
              + " configured pool.");
  static final Option AT_LEAST =
      Option.value("at-least", "N", "With --count: settle for as few as N claims.");

  private RequestOptions() {}

  /** The target of a call that names none. */
  static Target usualTarget(Call call) {
    return call.has(COUNT) ? Target.pool() : Target.local();
  }

  static ClaimRequest request(Call call, Target target) {
    ClaimRequest request = ClaimRequest.on(target);
    Optional<Expr> requirements = requirements(call);
    if (requirements.isPresent()) {
      request = request.requiring(requirements.get());
    }
    Optional<Duration> lease = call.duration(LEASE);
    return lease.isPresent() ? request.withLease(lease.get()) : request;
  }

  static Optional<Expr> requirements(Call call) {
    String text = call.text(REQUIREMENTS).orElse(null);
    if (text == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(Expr.parse(text));
    } catch (CodException e) {
      throw Failure.headed("ERROR: can't parse requirements " + Text.echo(text), e);
    }
  }

  /** How many claims: one, without --count. */
  static Spread spread(Call call, Progress progress) {
    int count = call.number(COUNT, 1, Integer.MAX_VALUE).orElse(1);
    return Spread.of(count)
        .atLeast(call.number(AT_LEAST, 1, count).orElse(count))
        .reportingTo(granted -> progress.show(granted, count));
  }
}
