package org.condorcod.cli.internal.commands;

import java.util.Optional;
import org.condorcod.Vacate;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.IdOptions;

/** {@code deactivate}. */
public final class DeactivateCommand implements Subcommand {
  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax(
            "-id ID [OPTIONS]",
            "Success means that all the job's processes have ended. The claim can then be activated again.");
    return ClaimCommandRunner.withCommonOptions(syntax)
        .with(
            ClaimCommandRunner.FAST,
            ClientOptions.GRACE,
            ClientOptions.NO_SECOND_CLAIM,
            ClaimCommandRunner.FORCE,
            LegacyOutput.PROXY)
        .example("condor_cod deactivate --id-file claim.id --grace 5");
  }

  @Override
  public int run(Invocation call) {
    Vacate how = ClaimCommandRunner.vacate(call);
    return ClaimCommandRunner.run(
        call,
        LegacyCommand.DEACTIVATE,
        IdOptions.ids(call),
        claim -> Optional.of(claim.deactivate(how)),
        (cod, claims) -> cod.deactivateAll(claims, how));
  }
}
