package org.condorcod;

import java.time.Instant;
import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/** Says why a startd does not have a claim, as far as its ads tell. */
final class Absence {
  private static final String STALE_SESSION =
      "The id carries a session, as a batch claim's does, and the startd runs no claim under it:"
          + " the id is stale, or its slot was never claimed.";

  private Absence() {}

  /** The failure for a claim that is gone, with the startd's own refusal if there was one. */
  static CodException explain(
      ClaimId id, Startd startd, @Nullable CodException refusal, Deadline deadline) {
    String words = "ClaimID (" + id + ") not found";
    String message = words + "\n" + cause(id, startd, deadline);
    CodException failure = startd.failure(Reason.CLAIM_NOT_FOUND, message);
    return refusal == null
        ? failure
        : refusal.daemonMessage().map(failure::withDaemonMessage).orElse(failure);
  }

  private static String cause(ClaimId id, Startd startd, Deadline deadline) {
    String sameNumber = "COD" + id.sequence() + "_ClaimId";
    String attributes = "MyAddress DaemonStartTime PartitionableSlot " + sameNumber;
    List<ClassAd> slots;
    try {
      // A session that is gone can tell nothing, so ask in our own name.
      slots =
          new Startd(startd.connector(), startd.address(), null)
              .slots(SlotQuery.of(Expr.of(true), attributes), deadline);
    } catch (CodException e) {
      return id.session().isPresent()
          ? STALE_SESSION
          : "It was released, its lease ran out, or the startd has restarted.";
    }
    long birthdate = id.birthdate().getEpochSecond();
    boolean dynamic = false;
    for (ClassAd slot : slots) {
      long started = slot.integer("DaemonStartTime").orElse(0);
      if (started > birthdate && started <= Instant.MAX.getEpochSecond()) {
        return "The startd has restarted since it granted the claim, which drops every claim: the"
            + " id is of its run from "
            + id.birthdate()
            + ", and this run began at "
            + Instant.ofEpochSecond(started)
            + ". Request a new claim.";
      }
      if (slot.string(sameNumber).orElse("").contains(">#" + birthdate + "#")) {
        return "The startd has a claim of that number, but under another key or address. The id"
            + " was cut short or altered; `condor_cod list` shows the claim.";
      }
      dynamic |= slot.bool("PartitionableSlot").orElse(false);
    }
    if (id.session().isPresent()) {
      return STALE_SESSION;
    }
    return "The startd has not restarted, so the claim was released or its lease ran out"
        + (dynamic ? ", or it was on a dynamic slot that is gone." : ".");
  }
}
