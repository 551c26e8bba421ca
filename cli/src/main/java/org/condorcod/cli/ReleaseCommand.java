package org.condorcod.cli;

import java.util.Optional;
import org.condorcod.Claim;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;

/** {@code release}: one claim here, and with --all through {@link ReleaseAll}. */
final class ReleaseCommand implements Subcommand {
  private static final Option IF_EXISTS =
      Option.flag("if-exists", "Succeed if the claim is gone already.");
  private static final Option ALL =
      Option.flag(
          "all", "Release all your claims on the target, which is this machine by default.");
  static final Option DRY_RUN =
      Option.flag("dry-run", "With --all: only show what would be released.");

  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax(
            "(-id ID | --all) [OPTIONS]",
            "Success means that the job's processes and the claim are gone.");
    return ClaimStep.withCommonOptions(syntax)
        .with(IF_EXISTS, ALL, DRY_RUN)
        .with(FilterOptions.STATE, FilterOptions.OLDER_THAN)
        .with(ClaimStep.FAST, ClientOptions.GRACE, ClientOptions.NO_SECOND_CLAIM)
        .with(ClaimStep.FORCE, Replies.PROXY)
        .example("condor_cod release --id-file claim.id --if-exists")
        .example("condor_cod release --all --state idle --older-than 1h --dry-run");
  }

  @Override
  public int run(Call call) {
    call.refuseWithout(ALL, DRY_RUN, FilterOptions.STATE, FilterOptions.OLDER_THAN);
    call.refuseTogether(ALL, IdOptions.ID, IdOptions.ID_FILE, Replies.CLASSAD, ClaimStep.FORCE);
    if (call.has(ALL)) {
      return ReleaseAll.run(call);
    }
    return ClaimStep.run(call, Verb.RELEASE, IdOptions.id(call), claim -> release(call, claim));
  }

  private static Optional<ClassAd> release(Call call, Claim claim) {
    Vacate how = ClaimStep.vacate(call);
    return call.has(IF_EXISTS) ? claim.releaseIfExists(how) : Optional.of(claim.release(how));
  }
}
