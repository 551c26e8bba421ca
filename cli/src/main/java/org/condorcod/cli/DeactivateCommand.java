package org.condorcod.cli;

import java.util.Optional;

/** {@code deactivate}. */
final class DeactivateCommand implements Subcommand {
  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax(
            "-id ID [OPTIONS]",
            "Success means that all its processes are gone. The claim can then be activated again.");
    return ClaimStep.withCommonOptions(syntax)
        .with(
            ClaimStep.FAST,
            ClientOptions.GRACE,
            ClientOptions.NO_SECOND_CLAIM,
            ClaimStep.FORCE,
            Replies.PROXY)
        .example("condor_cod deactivate --id-file claim.id --grace 5");
  }

  @Override
  public int run(Call call) {
    return ClaimStep.run(
        call,
        Verb.DEACTIVATE,
        IdOptions.id(call),
        claim -> Optional.of(claim.deactivate(ClaimStep.vacate(call))));
  }
}
