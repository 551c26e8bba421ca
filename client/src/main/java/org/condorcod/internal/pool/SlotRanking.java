package org.condorcod.internal.pool;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.condorcod.ClaimRequest;
import org.condorcod.Target;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.startd.StartdDirectory;

/** Which startds to ask for claims, best first. Each startd then picks its least used slot. */
final class SlotRanking {
  /** A matching slot; {@code turn} counts the slots of its startd that came before it. */
  private record Slot(
      Located startd, boolean local, long claims, boolean busy, boolean dynamic, int turn) {}

  private SlotRanking() {}

  /** At least one. For many claims, a startd is listed once for each of its matching slots. */
  static List<Located> startdsFor(
      StartdDirectory startds, ClaimRequest request, int count, Deadline deadline) {
    Target target = startds.resolve(request.target(), deadline);
    if (!target.isPool()) {
      return startds.locate(target, null, deadline);
    }
    List<Slot> slots = matching(startds, request, deadline);
    if (slots.isEmpty()) {
      throw new CodException(
          Reason.NO_MATCHING_SLOT,
          "No slot of "
              + target
              + " meets the requirements ("
              + constraintOf(request)
              + "). Try them with `condor_status -constraint`.");
    }
    if (!slots.stream().allMatch(Slot::dynamic)) {
      slots.removeIf(Slot::dynamic);
    }
    slots.sort(
        Comparator.comparing((Slot slot) -> !(count == 1 && slot.local()))
            .thenComparingLong(Slot::claims)
            .thenComparing(Slot::busy)
            .thenComparingInt(Slot::turn));
    List<Located> ranked = slots.stream().map(Slot::startd).toList();
    return count == 1 ? List.copyOf(new LinkedHashSet<>(ranked)) : ranked;
  }

  /** What a slot must meet. */
  static Expr constraintOf(ClaimRequest request) {
    return request.requirements().orElse(Expr.of(true));
  }

  private static List<Slot> matching(
      StartdDirectory startds, ClaimRequest request, Deadline deadline) {
    List<Slot> slots = new ArrayList<>();
    Map<DaemonAddress, Slot> latest = new HashMap<>();
    startds.collectors(request.target()).stream(
        SlotQuery.of(constraintOf(request), "MyAddress Machine State NumCODClaims DynamicSlot"),
        deadline,
        ad -> {
          DaemonAddress address = Located.addressOf(ad);
          Slot before = latest.get(address);
          Slot slot =
              new Slot(
                  before == null ? Located.at(address) : before.startd(),
                  startds.isLocal(ad.string("Machine").orElse("")),
                  ad.integer("NumCODClaims").orElse(0),
                  ad.string("State").orElse("").equals("Claimed"),
                  ad.bool("DynamicSlot").orElse(false),
                  before == null ? 0 : before.turn() + 1);
          latest.put(address, slot);
          slots.add(slot);
        });
    return slots;
  }
}
