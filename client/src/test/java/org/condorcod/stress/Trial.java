package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.condorcod.CodClient;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.stress.LibraryCall.Scene;

/** One call through a relay, and what must hold after it. */
final class Trial {
  /**
   * The shortest that still leaves the library its whole time for a status query after a lost
   * reply.
   */
  private static final Duration TIMEOUT = Duration.ofSeconds(8);

  /** For a loaded machine. A stall never ends, so any bound shows that the deadline ended it. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  private final LibraryCall libraryCall;
  private final boolean resumed;
  private final NetworkFault fault;
  private ClaimId id;
  private CodException failure;

  /** With no fault, the call must succeed. */
  Trial(LibraryCall libraryCall, boolean resumed, NetworkFault fault) {
    this.libraryCall = libraryCall;
    this.resumed = resumed;
    this.fault = fault;
  }

  void run(Lane lane, Relay relay) {
    try (CodClient cod = lane.newClient()) {
      if (resumed) {
        cod.claim(lane.set(Scene.IDLE), relay.target()).release();
      }
      id = lane.set(libraryCall.before);
      relay.arm(fault);
      long start = System.nanoTime();
      try {
        id =
            libraryCall.run(
                fault == null ? cod : cod.withTimeout(TIMEOUT), relay.target(), id, lane.job());
      } catch (CodException e) {
        failure = e;
      }
      if (fault != null) {
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(TIMEOUT.plus(SLACK));
      }
      checkReason();
      checkClaims(lane);
      checkEffect(lane.scene(id));
    } finally {
      lane.clear();
    }
  }

  /** A second fault, caused by a loaded machine. No error can then name a request's claim. */
  boolean queryTimedOut() {
    return failure != null
        && failure.reason() == Reason.OUTCOME_UNKNOWN
        && Arrays.stream(failure.getSuppressed())
            .anyMatch(cause -> cause instanceof CodException e && e.reason() == Reason.TIMEOUT);
  }

  private void checkReason() {
    if (failure != null) {
      if (fault == null) {
        throw new AssertionError(this);
      }
      assertThat(failure.reason()).as("the reason").isIn(fault.reasons());
    }
  }

  private void checkClaims(Lane lane) {
    List<String> toldOf = new ArrayList<>(failure == null ? List.of() : failure.claimsLeft());
    if (id != null) {
      toldOf.add(id.toString());
    }
    List<String> there = lane.claims().stream().map(claim -> claim.id().toString()).toList();
    assertThat(there)
        .filteredOn(claim -> !toldOf.contains(claim))
        .as("claims that the caller was not told of")
        .hasSizeLessThanOrEqualTo(queryTimedOut() ? 1 : 0);
    if (libraryCall == LibraryCall.REQUEST
        && failure != null
        && failure.reason() != Reason.OUTCOME_UNKNOWN) {
      assertThat(there).as("claims of a request said to have had no effect").isEmpty();
    }
  }

  private void checkEffect(Scene scene) {
    if (failure == null) {
      assertThat(scene).as("the effect of a success").isEqualTo(libraryCall.after);
    } else if (failure.reason() == Reason.CONNECTION_LOST) {
      // A release ends the job first, and may be cut off after that.
      Scene halfWay = libraryCall == LibraryCall.RELEASE_RUNNING ? Scene.IDLE : libraryCall.before;
      assertThat(scene).as("the effect of a lost connection").isIn(libraryCall.before, halfWay);
    }
  }

  @Override
  public String toString() {
    String outcome = failure == null ? "success" : failure.reason() + ": " + failure.getMessage();
    return libraryCall + (resumed ? ", resumed, " : ", fresh, ") + fault + " => " + outcome;
  }
}
