package org.condorcod.cli.internal.commands;

import java.util.List;
import java.util.Optional;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.FilterOptions;
import org.condorcod.cli.internal.options.IdOptions;

/** {@code release}. */
public final class ReleaseCommand implements Subcommand {
  private static final Option IF_EXISTS =
      Option.flag("if-exists", "Succeed if the claim is gone already.");
  private static final Option ALL =
      Option.flag(
          "all", "Release all your claims on the target, which is this machine by default.");
  private static final Option DRY_RUN =
      Option.flag("dry-run", "With --all: only show what would be released.");

  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax(
            "(-id ID | --all) [OPTIONS]",
            "Success means that the job's processes and the claim are gone.");
    return ClaimCommandRunner.withCommonOptions(syntax)
        .with(IF_EXISTS, ALL, DRY_RUN)
        .with(FilterOptions.STATE, FilterOptions.OLDER_THAN)
        .with(ClaimCommandRunner.FAST, ClientOptions.GRACE, ClientOptions.NO_SECOND_CLAIM)
        .with(ClaimCommandRunner.FORCE, LegacyOutput.PROXY)
        .example("condor_cod release --id-file claim.id --if-exists")
        .example("condor_cod release --all --state idle --older-than 1h --dry-run");
  }

  @Override
  public int run(Invocation call) {
    call.refuseWithout(ALL, DRY_RUN, FilterOptions.STATE, FilterOptions.OLDER_THAN);
    call.refuseTogether(
        ALL, IdOptions.ID, IdOptions.ID_FILE, LegacyOutput.CLASSAD, ClaimCommandRunner.FORCE);
    if (call.has(ALL)) {
      return releaseAll(call);
    }
    return ClaimCommandRunner.run(
        call, LegacyCommand.RELEASE, IdOptions.ids(call), claim -> release(call, claim));
  }

  private static Optional<ClassAd> release(Invocation call, Claim claim) {
    Vacate how = ClaimCommandRunner.vacate(call);
    return call.has(IF_EXISTS) ? claim.releaseIfExists(how) : Optional.of(claim.release(how));
  }

  private static int releaseAll(Invocation call) {
    ClaimQuery query = FilterOptions.query(call);
    try (CodClient cod = ClientOptions.builder(call).build()) {
      if (call.has(DRY_RUN)) {
        showDryRun(call, cod.list(query.mine().direct()));
        return 0;
      }
      List<Outcome> outcomes = cod.releaseAll(query, ClaimCommandRunner.vacate(call));
      remarkIfNone(call, outcomes);
      return ClaimResult.print(
          call, outcomes.stream().map(each -> ClaimResult.of(each, "Released")).toList());
    }
  }

  private static void showDryRun(Invocation call, List<ClaimInfo> claims) {
    if (call.json()) {
      call.out()
          .print(JsonObject.ok(true).put("claims", ClaimListFormatter.json(claims)).toString());
    } else {
      call.out().print(claims.stream().map(claim -> "Would release " + claim).toList());
    }
    remarkIfNone(call, claims);
  }

  private static void remarkIfNone(Invocation call, List<?> claims) {
    if (claims.isEmpty() && !call.json()) {
      call.err().remark("No claim of yours on " + FilterOptions.target(call) + " matches.");
    }
  }
}
