package org.condorcod.cli;

import java.util.Optional;

/** {@code suspend}. */
final class SuspendCommand implements Subcommand {
  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax("-id ID [OPTIONS]", "Success means that all its processes have stopped.");
    return ClaimStep.withCommonOptions(syntax)
        .with(ClientOptions.NO_SECOND_CLAIM, ClaimStep.FORCE, Replies.PROXY)
        .example("condor_cod suspend --id-file claim.id");
  }

  @Override
  public int run(Call call) {
    return ClaimStep.run(
        call, Verb.SUSPEND, IdOptions.id(call), claim -> Optional.of(claim.suspend()));
  }
}
