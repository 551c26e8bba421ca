package org.condorcod.cli.internal.options;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.ClaimRequest;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.classad.Expr;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.Progress;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.error.CodException;

/** The options that say what to claim, for {@code request} and {@code run}. */
public final class RequestOptions {
  public static final Option REQUIREMENTS =
      Option.value("requirements", "EXPR", "Only a slot whose ad makes this expression true.")
          .fromOriginal();
  public static final Option LEASE =
      Option.value("lease", "TIME", "The claim expires if it is not renewed for this long.")
          .fromOriginal();
  public static final Option COUNT =
      Option.value(
          "count",
          "N",
          "Make N claims, spread over the matching slots, or none at all. With no target, it uses the"
              + " configured pool.");
  public static final Option AT_LEAST =
      Option.value("at-least", "N", "With --count: succeed with as few as N claims.");

  private RequestOptions() {}

  /** The target of a call that names none. */
  public static Target defaultTarget(Invocation call) {
    return call.has(COUNT) ? Target.pool() : Target.nearest();
  }

  public static ClaimRequest request(Invocation call, Target target) {
    ClaimRequest request = ClaimRequest.on(target);
    Optional<Expr> requirements = requirements(call);
    if (requirements.isPresent()) {
      request = request.requiring(requirements.get());
    }
    Optional<Duration> lease = call.duration(LEASE);
    return lease.isPresent() ? request.withLease(lease.get()) : request;
  }

  public static Optional<Expr> requirements(Invocation call) {
    String text = call.text(REQUIREMENTS).orElse(null);
    if (text == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(Expr.parse(text));
    } catch (CodException e) {
      throw CommandFailure.headed("ERROR: can't parse requirements " + TerminalText.echo(text), e);
    }
  }

  /** How many claims: one, without --count. */
  public static Spread spread(Invocation call, Progress progress) {
    int count = call.number(COUNT, 1, Integer.MAX_VALUE).orElse(1);
    return Spread.of(count)
        .atLeast(call.number(AT_LEAST, 1, count).orElse(count))
        .reportingTo(granted -> progress.claimed(granted, count));
  }
}
