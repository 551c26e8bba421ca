package org.condorcod.cli.internal.commands;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.id.ClaimId;

/** {@code release}. */
public final class ReleaseCommand implements Subcommand {
  private static final Option IF_EXISTS =
      Option.flag("if-exists", "Succeed if the claim is gone already.");

  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax(
            "(-id ID | --all) [OPTIONS]",
            "Success means that the job's processes and the claim are gone.");
    return ClaimCommandRunner.withCommonOptions(syntax)
        .with(IF_EXISTS)
        .with(AllClaims.OPTIONS)
        .with(ClaimCommandRunner.FAST, ClientOptions.GRACE, ClientOptions.NO_SECOND_CLAIM)
        .with(ClaimCommandRunner.FORCE, LegacyOutput.PROXY)
        .example("condor_cod release --id-file claim.id --if-exists")
        .example("condor_cod release --all --state idle --older-than 1h --dry-run");
  }

  @Override
  public int run(Invocation call) {
    Vacate how = ClaimCommandRunner.vacate(call);
    if (AllClaims.isWanted(call)) {
      return AllClaims.run(
          call, LegacyCommand.RELEASE, Set.of(), (cod, query) -> cod.releaseAll(query, how));
    }
    List<ClaimId> ids = IdOptions.ids(call);
    ClaimCommandRunner.Action release =
        claim -> call.has(IF_EXISTS) ? claim.releaseIfExists(how) : Optional.of(claim.release(how));
    if (ids.size() == 1) {
      return ClaimCommandRunner.runOne(call, LegacyCommand.RELEASE, ids.get(0), release);
    }
    // Not CodClient.releaseAll, which does not tell which claims were gone already.
    return ClaimCommandRunner.runMany(
        call,
        ids,
        (cod, claims) ->
            ClaimResult.ofEach(cod, claims, claim -> result(claim.id(), release.on(claim))));
  }

  private static ClaimResult result(ClaimId id, Optional<ClassAd> reply) {
    return ClaimResult.success(
            id, (reply.isPresent() ? "Released " : "The claim is gone already: ") + id)
        .with("existed", reply.isPresent())
        .with("lastState", reply.flatMap(ad -> ad.string("LastClaimState")));
  }
}
