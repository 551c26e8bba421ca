package org.condorcod.internal.locate;

import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.jspecify.annotations.Nullable;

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

  // Written out, because a record's own take some 10 ms at their first use in a process.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Located that
        && address.equals(that.address)
        && slots.equals(that.slots);
  }

  @Override
  public int hashCode() {
    return 31 * address.hashCode() + slots.hashCode();
  }
}
