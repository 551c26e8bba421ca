package org.condorcod.cli.internal.commands;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Tells someone who gave a batch claim's id where the COD claim is that they probably meant. */
final class BatchClaimHint {
  private static final int MOST_SHOWN = 10;
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private BatchClaimHint() {}

  static CommandFailure after(CodException problem, CodClient cod, Claim claim) {
    CommandFailure failure = CommandFailure.of(problem);
    boolean explained = problem.reason() == Reason.BATCH_CLAIM;
    (explained ? codClaims(cod, claim) : lines(cod, claim)).forEach(failure::advise);
    return failure;
  }

  static List<String> lines(CodClient cod, Claim claim) {
    List<String> lines = new ArrayList<>();
    lines.add("Note: this id is of the slot's batch claim, not of a COD claim.");
    lines.add("The COD claims there: condor_cod list -addr '" + claim.startd() + "'");
    lines.addAll(codClaims(cod, claim));
    return lines;
  }

  private static List<String> codClaims(CodClient cod, Claim claim) {
    try {
      List<ClaimInfo> claims =
          cod.withTimeout(PATIENCE).list(ClaimQuery.on(Target.address(claim.startd())));
      return claims.isEmpty()
          ? List.of("  (none at present)")
          : claims.stream().limit(MOST_SHOWN).map(info -> "  " + info).toList();
    } catch (CodException unlisted) {
      return List.of(); // The id's session may be all the credential that the user has.
    }
  }
}
