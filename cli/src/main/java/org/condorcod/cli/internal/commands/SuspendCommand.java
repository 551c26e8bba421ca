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

/** {@code suspend}. */
public final class SuspendCommand implements Subcommand {
  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax(
            "(-id ID | --all) [OPTIONS]",
            "Success means that all the job's processes have stopped.");
    return ClaimCommandRunner.withCommonOptions(syntax)
        .with(AllClaims.OPTIONS)
        .with(ClientOptions.NO_SECOND_CLAIM, ClaimCommandRunner.FORCE, LegacyOutput.PROXY)
        .example("condor_cod suspend --id-file claim.id")
        .example("condor_cod suspend --all");
  }

  @Override
  public int run(Invocation call) {
    if (AllClaims.isWanted(call)) {
      return AllClaims.run(
          call,
          LegacyCommand.SUSPEND,
          Set.of(ClaimState.RUNNING),
          (cod, query) -> cod.suspendAll(AllClaims.find(cod, query)));
    }
    return ClaimCommandRunner.run(
        call,
        LegacyCommand.SUSPEND,
        IdOptions.ids(call),
        claim -> Optional.of(claim.suspend()),
        CodClient::suspendAll);
  }
}
