package org.condorcod.internal.locate;

import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;

/** A startd that has been found, and which of its slots were meant. */
public record Located(DaemonAddress address, Expr slots) {
  /** Any slot of that startd. */
  public static Located at(DaemonAddress address) {
    return new Located(address, Expr.of(true));
  }

  /** Whether every slot is meant. */
  public boolean isAnySlot() {
    return slots.equals(Expr.of(true));
  }

  /** The startd that advertised this slot. */
  public static DaemonAddress addressOf(ClassAd slot) {
    return DaemonAddress.parse(
        slot.string("MyAddress")
            .orElseThrow(
                () -> new CodException(Reason.PROTOCOL_ERROR, "A slot's ad has no MyAddress.")));
  }
}
