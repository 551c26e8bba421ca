package org.condorcod.internal.startd;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;

/**
 * A claim that a startd has just granted.
 *
 * @param lease the lease that the claim was requested with
 * @param reply the reply's lines as one string. That is a tenth of an ad's size, which counts when
 *     there are thousands of claims
 * @param isShared whether the slot has another claim, batch or COD
 * @param slot the slot as this claim found it
 * @param cpus how many cores the claim counts for
 */
public record Grant(
    DaemonAddress startd,
    ClaimId id,
    Optional<Duration> lease,
    String reply,
    boolean isShared,
    SlotState slot,
    int cpus) {
  /** Leaves the slot's other claims out of the reply, so that their keys are not passed on. */
  public static Grant of(
      DaemonAddress startd, ClaimId id, Optional<Duration> lease, ClassAd reply) {
    String own = "COD" + id.sequence() + "_";
    StringBuilder lines = new StringBuilder();
    for (String line : reply.lines()) {
      boolean ofAClaim = line.startsWith("COD") && Character.isDigit(line.charAt(3));
      if (!ofAClaim || line.startsWith(own)) {
        lines.append(line).append('\n');
      }
    }
    SlotState slot = SlotState.before(id, reply);
    return new Grant(startd, id, lease, lines.toString(), SlotUse.isShared(reply), slot, 1);
  }

  public Grant withSlot(SlotState other) {
    return new Grant(startd, id, lease, reply, isShared, other, cpus);
  }

  public Grant withCpus(int count) {
    return new Grant(startd, id, lease, reply, isShared, slot, count);
  }

  public ClassAd toAd() {
    return ClassAd.ofLines(List.of(reply.split("\n")));
  }

  /** The reply holds the key, and is left out. */
  @Override
  public String toString() {
    return "Grant[" + id + "]";
  }
}
