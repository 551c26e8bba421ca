package org.condorcod;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A slot as it was at one moment, and what a COD job there would cost. Immutable. */
public final class SlotInfo {
  private final String name;
  private final String machine;
  private final Room room;
  private final Cost cost;
  private final boolean draining;

  private record Room(int cores, long memory, int claims) {}

  private record Cost(BatchImpact impact, List<String> users) {}

  private SlotInfo(String name, String machine, Room room, Cost cost, boolean draining) {
    this.name = name;
    this.machine = machine;
    this.room = room;
    this.cost = cost;
    this.draining = draining;
  }

  /** A slot with no batch work, on a machine that is not draining. */
  public static SlotInfo of(
      String name, String machine, int freeCpus, long freeMemory, int codClaims) {
    var room = new Room(freeCpus, freeMemory, codClaims);
    return new SlotInfo(name, machine, room, new Cost(BatchImpact.NONE, List.of()), false);
  }

  /** A copy with this impact on the batch jobs of these users. */
  public SlotInfo withImpact(BatchImpact impact, List<String> batchUsers) {
    return new SlotInfo(name, machine, room, new Cost(impact, List.copyOf(batchUsers)), draining);
  }

  /** A copy whose machine is draining, or is not. */
  public SlotInfo withDraining(boolean isDraining) {
    return new SlotInfo(name, machine, room, cost, isDraining);
  }

  /** The slot's Name. */
  public String name() {
    return name;
  }

  /** The name of its machine. */
  public String machine() {
    return machine;
  }

  /** The cores that neither a batch job nor a COD claim counts for. */
  public int freeCpus() {
    return room.cores();
  }

  /** The memory that no batch job holds, in MiB. Startds do not know what COD jobs use. */
  public long freeMemory() {
    return room.memory();
  }

  /** How many COD claims it has. */
  public int codClaims() {
    return room.claims();
  }

  /** What a COD job there does to batch work. */
  public BatchImpact impact() {
    return cost.impact();
  }

  /** The owners of the batch jobs that are suspended or crowded, sorted and without a domain. */
  public List<String> batchUsers() {
    return cost.users();
  }

  /** Whether its machine is being emptied, as before maintenance. */
  public boolean isDraining() {
    return draining;
  }

  private List<Object> parts() {
    return List.of(name, machine, room, cost, draining);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SlotInfo slot && parts().equals(slot.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    return name + " (" + freeCpus() + " cores free, " + impact() + ")";
  }
}
