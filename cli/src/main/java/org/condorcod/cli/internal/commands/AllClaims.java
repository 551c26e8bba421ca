package org.condorcod.cli.internal.commands;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimState;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.ShellWords;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.FilterOptions;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.cli.internal.options.TargetOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;

/** {@code --all}: a command on each of the user's claims that matches the filters. */
final class AllClaims {
  static final Option ALL =
      Option.flag(
          "all", "Act on all your claims on the target. The default target is this machine.");
  private static final Option DRY_RUN =
      Option.flag("dry-run", "With --all: only show the claims that it would act on.");
  static final List<Option> OPTIONS =
      List.of(ALL, DRY_RUN, FilterOptions.STATE, FilterOptions.OLDER_THAN);

  private AllClaims() {}

  /** Whether the call has --all. Fails if other options conflict with that. */
  static boolean isWanted(Invocation call) {
    call.refuseWithout(ALL, DRY_RUN, FilterOptions.STATE, FilterOptions.OLDER_THAN);
    call.refuseTogether(
        ALL, IdOptions.ID, IdOptions.ID_FILE, LegacyOutput.CLASSAD, ClaimCommandRunner.FORCE);
    return call.has(ALL);
  }

  /**
   * Runs the command, and returns the exit status.
   *
   * @param defaultStates the states to act on without --state; empty for all
   */
  static int run(
      Invocation call,
      LegacyCommand command,
      Set<ClaimState> defaultStates,
      BiFunction<CodClient, ClaimQuery, List<Outcome>> action) {
    Optional<Target> given = TargetOptions.target(call);
    ClaimQuery query = FilterOptions.query(call, given.orElse(Target.local())).mine().direct();
    query = call.has(FilterOptions.STATE) ? query : query.inStates(defaultStates);
    try (CodClient cod = ClientOptions.builder(call).build()) {
      try {
        if (call.has(DRY_RUN)) {
          showDryRun(call, query, cod.list(query));
          return 0;
        }
        List<Outcome> outcomes = action.apply(cod, query);
        remarkIfNone(call, query, outcomes);
        return ClaimResult.print(call, ClaimResult.of(outcomes, command));
      } catch (CodException e) {
        boolean noLocalStartd = given.isEmpty() && e.reason() == Reason.DAEMON_NOT_FOUND;
        throw noLocalStartd ? adviseWholePool(call, cod, e) : CommandFailure.of(e);
      }
    }
  }

  /** Handles on the claims that the query finds. */
  static List<Claim> find(CodClient cod, ClaimQuery query) {
    return cod.list(query).stream()
        .map(claim -> cod.claim(claim.id(), Target.address(claim.startd())))
        .toList();
  }

  /** Other commands fall back to the pool. This one would then reach further than was asked. */
  private static CommandFailure adviseWholePool(Invocation call, CodClient cod, CodException e) {
    String pool = cod.configuredPool().map(ShellWords::quote).orElse("COLLECTOR");
    String arguments =
        call.arguments().stream()
            .map(ClaimId::hideKeys)
            .map(ShellWords::quote)
            .collect(Collectors.joining(" "));
    return CommandFailure.of(e)
        .advise(
            "To %s your claims in the whole pool: %s %s -pool %s"
                .formatted(call.subcommand(), call.name(), arguments, pool));
  }

  private static void showDryRun(Invocation call, ClaimQuery query, List<ClaimInfo> claims) {
    if (call.json()) {
      call.out()
          .print(JsonObject.ok(true).put("claims", ClaimListFormatter.json(claims)).toString());
    } else {
      String would = "Would " + call.subcommand() + " ";
      call.out().print(claims.stream().map(claim -> would + claim).toList());
    }
    remarkIfNone(call, query, claims);
  }

  private static void remarkIfNone(Invocation call, ClaimQuery query, List<?> claims) {
    if (claims.isEmpty() && !call.json()) {
      call.err().remark("No claim of yours on " + query.target() + " matches.");
    }
  }
}
