package org.condorcod.cli.internal.options;

import java.time.Duration;
import java.util.List;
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

/** The options that say what to claim. */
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

  private static final Option FREE_ONLY =
      Option.flag("free-only", "Only a free core. Fail rather than suspend or crowd a batch job.");
  private static final Option RANK =
      Option.value(
          "rank",
          "EXPR",
          "Prefer the slot where this is highest. Slots with a free core still come first.");
  private static final Option CPUS =
      Option.value(
          "cpus",
          "N",
          "Count each claim as N cores when choosing slots. Nothing is reserved, and the job is not limited. Default: 1.");

  /** The options that decide which slot is taken. */
  public static final List<Option> CHOICE = List.of(REQUIREMENTS, FREE_ONLY, RANK, CPUS);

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
    request = call.has(FREE_ONLY) ? request.freeOnly() : request;
    request = call.text(RANK).map(RequestOptions::rank).map(request::rankedBy).orElse(request);
    request = call.number(CPUS, 1, 9_999).map(request::withCpus).orElse(request);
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

  private static Expr rank(String text) {
    try {
      return Expr.parse(text);
    } catch (CodException e) {
      throw CommandFailure.headed("ERROR: can't parse rank " + TerminalText.echo(text), e);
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
