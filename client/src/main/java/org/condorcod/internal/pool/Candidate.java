package org.condorcod.internal.pool;

import java.util.Arrays;
import java.util.Comparator;
import org.condorcod.ClaimRequest;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.startd.SlotState;

/**
 * A slot that a request could take, and its place in the order of choice.
 *
 * @param rank the value of the request's rank there
 * @param preferred whether it is on this machine, where that comes first
 * @param lot decides between slots that are alike in all else
 */
record Candidate(Located startd, SlotState slot, double rank, boolean preferred, int lot) {
  /** How much room a slot has for one more claim, best first. */
  enum Room {
    FREE,
    /** Some free cores, but too few. */
    PARTLY_FREE,
    /** Enough, once its batch jobs give way. */
    TAKEN_FROM_BATCH,
    /** Too little even then. */
    OVERFULL
  }

  Candidate with(SlotState other) {
    return new Candidate(startd, other, rank, preferred, lot);
  }

  /** Processes that compete spread out by lot, but must all close the same machine. */
  Candidate withLot(int drawn) {
    return new Candidate(startd, slot, rank, preferred, closesMachine() ? 0 : drawn);
  }

  Room room(int cpus) {
    if (slot.freeCpus() >= cpus) {
      return Room.FREE;
    } else if (slot.freeCpus() > 0) {
      return Room.PARTLY_FREE;
    }
    return slot.codCpus() + cpus <= slot.cpus() ? Room.TAKEN_FROM_BATCH : Room.OVERFULL;
  }

  /** Whether a job here would close a machine that no COD claim holds yet. */
  boolean closesMachine() {
    return isPartitionable() && slot.codCpus() == 0;
  }

  /** By what a job costs others, least first. */
  static Comparator<Candidate> byCost(ClaimRequest request) {
    int cpus = request.cpus();
    return (one, other) -> {
      int order = one.compareKind(other, request);
      return order != 0 ? order : Double.compare(one.load(cpus), other.load(cpus));
    };
  }

  /** The order in which a request takes slots. */
  static Comparator<Candidate> inOrderOfChoice(ClaimRequest request) {
    int cpus = request.cpus();
    return (one, other) -> {
      int order = one.compareKind(other, request);
      // Else the slot of the highest rank would take every further claim.
      if (order == 0 && one.room(cpus) == Room.OVERFULL) {
        order = Double.compare(one.load(cpus), other.load(cpus));
      }
      order = order != 0 ? order : Double.compare(other.rank, one.rank);
      order = order != 0 ? order : Double.compare(one.load(cpus), other.load(cpus));
      order = order != 0 ? order : Arrays.compare(one.tieBreakers(), other.tieBreakers());
      order = order != 0 ? order : one.slot.name().compareTo(other.slot.name());
      return order != 0
          ? order
          : one.startd.address().toString().compareTo(other.startd.address().toString());
    };
  }

  private int compareKind(Candidate other, ClaimRequest request) {
    return Arrays.compare(drawbacks(request), other.drawbacks(request));
  }

  /**
   * The gravest comes first. A dynamic slot goes when its batch job ends, and takes our claim
   * along.
   */
  private int[] drawbacks(ClaimRequest request) {
    Room room = room(request.cpus());
    return new int[] {
      bit(request.isFreeOnly() && room != Room.FREE),
      bit(!preferred),
      bit(slot.batch().draining()),
      bit(slot.kind() == SlotState.Kind.DYNAMIC),
      bit(room != Room.FREE),
      bit(slot.freeCpus() == 0),
      bit(room == Room.OVERFULL)
    };
  }

  /**
   * Orders slots of the same {@link Room}: by the cores that they lack, or by busy cores for each
   * core.
   */
  private double load(int cpus) {
    if (slot.freeCpus() > 0) {
      return Math.max(0, cpus - slot.freeCpus());
    }

    // Batch jobs run on only where the slot is partitionable.
    long busy = slot.codCpus() + cpus + (isPartitionable() ? slot.batch().cpus() : 0);
    return (double) busy / Math.max(slot.cpus(), 1);
  }

  /** Of the machines that must be closed, the largest comes first, so that the fewest are. */
  private long[] tieBreakers() {
    return new long[] {
      bit(!isPartitionable() && !slot.batch().users().isEmpty()),
      bit(slot.batch().refusesJobs()),
      bit(isPartitionable()),
      bit(closesMachine()),
      isPartitionable() ? -slot.freeCpus() : slot.codCpus(),
      lot,
      slot.number()
    };
  }

  private boolean isPartitionable() {
    return slot.kind() == SlotState.Kind.PARTITIONABLE;
  }

  private static int bit(boolean set) {
    return set ? 1 : 0;
  }
}
