package org.condorcod.cli.internal.commands;

import java.util.Optional;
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
        new Syntax("-id ID [OPTIONS]", "Success means that all the job's processes run again.");
    return ClaimCommandRunner.withCommonOptions(syntax)
        .with(ClientOptions.NO_SECOND_CLAIM, ClaimCommandRunner.FORCE, LegacyOutput.PROXY)
        .example("condor_cod resume --id-file claim.id");
  }

  @Override
  public int run(Invocation call) {
    return ClaimCommandRunner.run(
        call, LegacyCommand.RESUME, IdOptions.ids(call), claim -> Optional.of(claim.resume()));
  }
}
