package org.condorcod.stub.internal.startd;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;

/** One slot and the claims on it. Guarded by its startd's lock. */
final class Slot {
  static final Comparator<Slot> LEAST_CLAIMED_FIRST =
      Comparator.<Slot>comparingInt(slot -> slot.claims.size())
          .thenComparing(slot -> slot.claimed)
          .thenComparingInt(slot -> slot.id);

  private static final List<String> OWN_ATTRIBUTES =
      List.of("Name", "SlotID", "NumCODClaims", "CODClaims", "RunningCODJob");

  final int id;

  /** What sets this slot apart from the others. */
  private final ClassAd configured;

  private final boolean claimed;
  private final Map<String, Claim> claims = new LinkedHashMap<>();

  /** Not worked out from the claims: it stays set if a running job's claim is removed. */
  private boolean batchJobSuspended;

  Slot(int id, ClassAd configured) {
    this.id = id;
    this.configured = configured;
    claimed = configured.string("State").equals(Optional.of("Claimed"));
  }

  String shortName() {
    return "slot" + id;
  }

  String name(ClassAd machine) {
    return shortName()
        + "@"
        + configured.string("Machine").or(() -> machine.string("Machine")).orElse("localhost");
  }

  void add(Claim claim) {
    claims.put(claim.name(), claim);
  }

  void remove(Claim claim) {
    claims.remove(claim.name());
  }

  boolean isBatchJobSuspended(ClassAd machine) {
    return batchJobSuspended
        && !attribute("PartitionableSlot", machine).equals(Optional.of(Expr.of(true)));
  }

  /** A COD job starts or resumes. */
  void suspendBatchJob() {
    batchJobSuspended = true;
  }

  /** A COD job has ended or is suspended. */
  void resumeBatchJobIfFree() {
    if (claims.values().stream().noneMatch(claim -> claim.state().usesSlot())) {
      batchJobSuspended = false;
    }
  }

  /** One attribute of {@link #ad}, without the cost of making all of it. */
  Optional<Expr> attribute(String name, ClassAd machine) {
    String upper = name.toUpperCase(Locale.ROOT);
    int underscore = upper.indexOf('_');
    Claim claim = underscore < 0 ? null : claims.get(upper.substring(0, underscore));
    if (claim != null) {
      return claim.attributes().expr(name);
    }
    return own(upper, machine).or(() -> configured.expr(name)).or(() -> machine.expr(name));
  }

  /** The slot's whole ad, given what all slots of the machine share. */
  ClassAd ad(ClassAd machine) {
    List<String> lines = new ArrayList<>(machine.lines());
    lines.addAll(configured.lines());
    for (String name : OWN_ATTRIBUTES) {
      own(name.toUpperCase(Locale.ROOT), machine).ifPresent(v -> lines.add(name + " = " + v));
    }
    for (Claim claim : claims.values()) {
      lines.addAll(claim.attributes().lines());
    }
    return ClassAd.ofLines(lines);
  }

  private Optional<Expr> own(String upperCaseName, ClassAd machine) {
    return Optional.ofNullable(
        switch (upperCaseName) {
          case "NAME" -> Expr.of(name(machine));
          case "SLOTID" -> Expr.of(id);
          case "NUMCODCLAIMS" -> claims.isEmpty() ? null : Expr.of(claims.size());
          case "CODCLAIMS" -> claims.isEmpty() ? null : Expr.of(String.join(", ", claims.keySet()));
          case "RUNNINGCODJOB" -> batchJobSuspended ? Expr.of(true) : null;
          default -> null;
        });
  }
}
