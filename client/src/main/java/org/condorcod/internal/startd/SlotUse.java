package org.condorcod.internal.startd;

import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.locate.SlotQuery;

/** Who else uses a slot. It matters where {@link StartdSettings#startersKillEachOther()}. */
public final class SlotUse {
  private SlotUse() {}

  public static boolean hasBatchClaim(ClassAd slot) {
    return List.of("Claimed", "Preempting").contains(slot.string("State").orElse(""));
  }

  /** Whether a slot that has one COD claim of ours has any other claim. */
  public static boolean isShared(ClassAd slot) {
    return hasBatchClaim(slot) || ClaimSnapshot.codNames(slot).size() > 1;
  }

  /**
   * Requirements for each matching slot that has no claim at all. A request cannot ask for that
   * itself, because the startd matches it against a count of claims that is out of date.
   */
  public static List<Expr> freeSlots(StartdClient startd, Expr matching, Deadline deadline) {
    return startd.slots(SlotQuery.of(matching, "Name State CODClaims"), deadline).stream()
        .filter(slot -> !hasBatchClaim(slot) && ClaimSnapshot.codNames(slot).isEmpty())
        .map(slot -> named(slot.string("Name").orElse("")))
        .toList();
  }

  public static Expr named(String slot) {
    return Expr.parse("TARGET.Name == " + Expr.of(slot));
  }
}
