package org.condorcod.internal.startd;

import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.locate.SlotQuery;
import org.jspecify.annotations.Nullable;

/** Says why a startd does not have a claim, as far as its ads tell. */
final class ClaimNotFoundExplainer {
  private static final String ATTRIBUTES =
      "DaemonStartTime MonitorSelfTime MonitorSelfAge PartitionableSlot ";

  private ClaimNotFoundExplainer() {}

  /** The failure for a claim that is gone, with the startd's own refusal if there was one. */
  static CodException explain(
      ClaimId id, StartdClient startd, @Nullable CodException refusal, Deadline deadline) {
    String words = "ClaimID (" + id + ") not found";
    String message = words + "\n" + cause(id, startd, deadline);
    CodException failure = startd.failure(Reason.CLAIM_NOT_FOUND, message);
    return refusal == null
        ? failure
        : refusal.daemonMessage().map(failure::withDaemonMessage).orElse(failure);
  }

  private static String cause(ClaimId id, StartdClient startd, Deadline deadline) {
    String sameNumber = "COD" + id.sequence() + "_ClaimId";
    SlotQuery query = SlotQuery.of(Expr.of(true), ATTRIBUTES + sameNumber);
    long birthdate = id.birthdate().getEpochSecond();
    boolean sameRun = false;
    boolean dynamic = false;
    for (ClassAd slot : ask(startd, query, deadline)) {
      long started = startedNoEarlierThan(slot);
      if (started > birthdate) {
        return "The startd has restarted since it granted the claim, which drops every claim. The"
            + " id is of its run from "
            + id.birthdate()
            + ". Request a new claim.";
      }
      if (slot.string(sameNumber).orElse("").contains(">#" + birthdate + "#")) {
        return "The startd has a claim of that number, but under another key or address. The id"
            + " was cut short or altered; list the startd's claims to get the whole id.";
      }
      sameRun |= started > 0;
      dynamic |= slot.bool("PartitionableSlot").orElse(false);
    }
    if (id.session().isPresent()) {
      return "The id carries a session, as a batch claim's does, and nobody holds a claim under it."
          + " It is stale, or is the one that a slot offers to its next claimant, as in the"
          + " collector's private ads. List the startd's COD claims to find yours.";
    }
    return (sameRun
            ? "The startd shows no restart, so the claim was released or its lease ran out"
            : "It was released, its lease ran out, or the startd has restarted")
        + (dynamic ? "; or it was on a dynamic slot that is gone." : ".");
  }

  /** A startd of 23 tells only its process's age, which may be a second off. 0 if unknown. */
  private static long startedNoEarlierThan(ClassAd slot) {
    long measuredAt = slot.integer("MonitorSelfTime").orElse(0);
    long byAge = measuredAt - slot.integer("MonitorSelfAge").orElse(measuredAt) - 1;
    return slot.integer("DaemonStartTime").orElse(Math.max(0, byAge));
  }

  /** The explanation is optional, so a failed query only makes it less exact. */
  private static List<ClassAd> ask(StartdClient startd, SlotQuery query, Deadline deadline) {
    try {
      // The id's session may be gone, so ask in our own name.
      return new StartdClient(startd.connector(), startd.address(), null).slots(query, deadline);
    } catch (CodException e) {
      return List.of();
    }
  }
}
