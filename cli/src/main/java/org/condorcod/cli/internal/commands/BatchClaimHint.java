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

/** Lists the startd's COD claims for a user who gave a batch claim's id, probably by mistake. */
final class BatchClaimHint {
  private static final int MAX_SHOWN = 10;
  private static final Duration LIST_TIMEOUT = Duration.ofSeconds(3);

  private BatchClaimHint() {}

  static CommandFailure after(CodException problem, CodClient cod, Claim claim) {
    CommandFailure failure = CommandFailure.of(problem);
    boolean explained = problem.reason() == Reason.BATCH_CLAIM;
    (explained ? listing(cod, claim) : lines(cod, claim)).forEach(failure::advise);
    return failure;
  }

  static List<String> lines(CodClient cod, Claim claim) {
    List<String> lines = new ArrayList<>();
    lines.add("Note: this id is of the slot's batch claim, not of a COD claim.");
    lines.addAll(listing(cod, claim));
    return lines;
  }

  private static List<String> listing(CodClient cod, Claim claim) {
    List<String> lines = new ArrayList<>();
    lines.add("The COD claims there: condor_cod list -addr '" + claim.startd() + "'");
    lines.addAll(codClaims(cod, claim));
    return lines;
  }

  private static List<String> codClaims(CodClient cod, Claim claim) {
    try {
      List<ClaimInfo> claims =
          cod.withTimeout(LIST_TIMEOUT).list(ClaimQuery.on(Target.address(claim.startd())));
      return claims.isEmpty()
          ? List.of("  (none at present)")
          : claims.stream().limit(MAX_SHOWN).map(info -> "  " + info).toList();
    } catch (CodException unlisted) {
      return List.of(); // The id's session may be the user's only credential.
    }
  }
}
