package org.condorcod.cli.internal.commands;

import java.util.Optional;
import java.util.Set;
import org.condorcod.ClaimState;
import org.condorcod.CodClient;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.IdOptions;

/** {@code resume}. */
public final class ResumeCommand implements Subcommand {
  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax(
            "(-id ID | --all) [OPTIONS]", "Success means that all the job's processes run again.");
    return ClaimCommandRunner.withCommonOptions(syntax)
        .with(AllClaims.OPTIONS)
        .with(ClientOptions.NO_SECOND_CLAIM, ClaimCommandRunner.FORCE, LegacyOutput.PROXY)
        .example("condor_cod resume --id-file claim.id")
        .example("condor_cod resume --all");
  }

  @Override
  public int run(Invocation call) {
    if (AllClaims.isWanted(call)) {
      return AllClaims.run(
          call,
          LegacyCommand.RESUME,
          Set.of(ClaimState.SUSPENDED),
          (cod, query) -> cod.resumeAll(AllClaims.find(cod, query)));
    }
    return ClaimCommandRunner.run(
        call,
        LegacyCommand.RESUME,
        IdOptions.ids(call),
        claim -> Optional.of(claim.resume()),
        CodClient::resumeAll);
  }
}
