package org.condorcod.stress;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.condorcod.error.Reason;

/**
 * What a {@link Relay} does to one frame, and so to its connection.
 *
 * @param frame counts from 0 those that go that way, over all of a call's connections
 */
record NetworkFault(Kind kind, Way way, int frame, Place place) {
  enum Kind {
    /** Both ends are hung up on. */
    CUT,
    /**
     * The client hears no more. The startd is hung up on: it has one thread, and would keep every
     * other case waiting.
     */
    STALL,
    /** As a stall, but the client gets a byte now and then, and never the frame's last. */
    DRIP,
    /**
     * Both ends are kept waiting, and the frame arrives once the relay is told so. Nothing follows
     * it.
     */
    DELAY
  }

  enum Way {
    TO_STARTD,
    TO_CLIENT
  }

  enum Place {
    BEFORE,
    IN_HEADER,
    IN_BODY,
    AFTER;

    int in(int frameBytes) {
      return switch (this) {
        case BEFORE -> 0;
        case IN_HEADER -> 2;
        case IN_BODY -> (Relay.HEADER_BYTES + frameBytes) / 2;
        case AFTER -> frameBytes;
      };
    }
  }

  /** Each of those kinds, at each place of each frame that the relay has carried. */
  static List<NetworkFault> everywhere(Relay rehearsal, Kind... kinds) {
    List<NetworkFault> all = new ArrayList<>();
    for (Kind kind : kinds) {
      for (Way way : Way.values()) {
        for (int frame = 0; frame < rehearsal.frames(way); frame++) {
          for (Place place : Place.values()) {
            // To a client, any other drip is a stall.
            if (kind != Kind.DRIP || (way == Way.TO_CLIENT && place != Place.AFTER)) {
              all.add(new NetworkFault(kind, way, frame, place));
            }
          }
        }
      }
    }
    return all;
  }

  /** At most that many of each frame's faults, picked at random. */
  static List<NetworkFault> someOfEachFrame(List<NetworkFault> faults, int count, Random random) {
    List<NetworkFault> some = new ArrayList<>(faults);
    Collections.shuffle(some, random);
    Map<String, Integer> taken = new HashMap<>();
    some.removeIf(fault -> taken.merge(fault.way + " " + fault.frame, 1, Integer::sum) > count);
    return some;
  }

  /** The reasons that a call may give if this fault makes it fail. */
  List<Reason> reasons() {
    return List.of(
        kind == Kind.CUT ? Reason.CONNECTION_LOST : Reason.TIMEOUT, Reason.OUTCOME_UNKNOWN);
  }

  @Override
  public String toString() {
    return kind + " " + place + " frame " + frame + " " + way;
  }
}
