package org.condorcod;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.wire.Deadline;

/** Asks a startd for one claim. */
record Requester(Context context, ClaimRequest request, Deadline deadline) {
  /** A claim on the first of the target's startds that grants one. */
  Claim one() {
    List<Located> startds = SlotRanking.startdsFor(context, request, 1, deadline);
    for (int i = 0; ; i++) {
      try {
        // A silent startd must leave time for the next.
        boolean last = i == startds.size() - 1;
        return at(startds.get(i), last ? deadline : deadline.half());
      } catch (CodException e) {
        if (i == startds.size() - 1 || !mayTryElsewhere(e)) {
          throw e;
        }
      }
    }
  }

  /** Whether the failure is one startd's own, and surely left no claim. */
  boolean mayTryElsewhere(CodException failure) {
    return failure.reason() != Reason.OUTCOME_UNKNOWN
        && failure.reason() != Reason.CANCELLED
        && !deadline.expired();
  }

  Claim at(Located where, Deadline turn) {
    Startd startd = context.startd(where.address());
    Expr requirements = request.requirements();
    ClassAd.Builder ad =
        ClassAd.builder()
            .set("ClaimType", "COD")
            .set(
                "Requirements", where.isAnySlot() ? requirements : requirements.and(where.slots()));
    request.lease().ifPresent(lease -> ad.set("JobLeaseDuration", lease.toSeconds()));
    long sent = System.nanoTime();
    try {
      ClassAd grant = startd.call(CaCommand.CA_REQUEST_CLAIM.with(ad), LostReply.cutOff(turn));
      ClaimId id = idIn(grant);
      context.granted().put(id.toString(), true);
      return new Claim(
          context, ClaimFinder.justGranted(context, where.address(), id), Grant.of(grant, id));
    } catch (CodException e) {
      throw settle(new LostReply(e, startd, CaCommand.CA_REQUEST_CLAIM), startd, sent, turn);
    }
  }

  private static ClaimId idIn(ClassAd grant) {
    try {
      return ClaimId.parse(grant.string("ClaimId").orElse(""));
    } catch (CodException e) {
      var unreadable =
          new CodException(
              Reason.PROTOCOL_ERROR, "The grant's id is unreadable. " + e.getMessage());
      throw new CodException(Reason.OUTCOME_UNKNOWN, unreadable.getMessage(), unreadable);
    }
  }

  /**
   * Nothing in a claim tells which request made it. So a new one of ours is named, and neither
   * taken nor released: another process of this user may hold it.
   */
  private CodException settle(LostReply lost, Startd startd, long sent, Deadline turn) {
    List<String> suspects = lost.look(turn, List.of(), within -> suspects(startd, sent, within));
    if (suspects.isEmpty() && lost.timedOut()) {
      return lost.unknown(
          "The startd shows no new claim of yours, but the request may still be on its way."
              + " `condor_cod list` will show whether it makes one.");
    } else if (suspects.isEmpty()) {
      return lost.withoutEffect("The startd shows no new claim of yours. Request again.");
    }
    String fate =
        request.lease().isPresent()
            ? "Its lease will free it; or release it, if no other process of yours holds it."
            : "Release it by that id, if no other process of yours holds it.";
    return lost.unknown("It may have made " + String.join(" or ", suspects) + "\n" + fate)
        .withClaimsLeft(suspects);
  }

  private List<String> suspects(Startd startd, long sent, Deadline within) {
    DaemonAddress address = startd.address();
    List<ClaimInfo> claims = Lister.claimsOf(startd, Located.at(address), within);
    // The startd's times are in whole seconds.
    Duration oldest = Duration.ofNanos(System.nanoTime() - sent).plusSeconds(1);
    claims.removeIf(
        claim ->
            claim.hasJob()
                || claim.age().compareTo(oldest) > 0
                || context.granted().get(claim.id().toString()) != null);
    List<String> suspects = new ArrayList<>();
    String me = claims.isEmpty() ? "" : Sighting.withoutDomain(startd.user(within));
    for (ClaimInfo claim : claims) {
      if (me.isEmpty() || claim.owner().equals(me)) {
        suspects.add(claim.id().toString());
      }
    }
    return suspects;
  }
}
