package org.condorcod.cli;

import java.util.Optional;

/** {@code resume}. */
final class ResumeCommand implements Subcommand {
  @Override
  public Syntax syntax() {
    var syntax = new Syntax("-id ID [OPTIONS]", "Success means that all its processes run again.");
    return ClaimStep.withCommonOptions(syntax)
        .with(ClientOptions.NO_SECOND_CLAIM, ClaimStep.FORCE, Replies.PROXY)
        .example("condor_cod resume --id-file claim.id");
  }

  @Override
  public int run(Call call) {
    return ClaimStep.run(
        call, Verb.RESUME, IdOptions.id(call), claim -> Optional.of(claim.resume()));
  }
}
