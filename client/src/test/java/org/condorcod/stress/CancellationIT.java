package org.condorcod.stress;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.condorcod.CodClient;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.stress.NetworkFault.Kind;
import org.condorcod.stress.NetworkFault.Place;
import org.condorcod.stress.NetworkFault.Way;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** A call that would wait for an hour ends when its thread is interrupted or its client closed. */
@Extended
class CancellationIT {
  private static final int PROMPTLY_SECONDS = 2;

  enum Stop {
    INTERRUPT,
    CLOSE
  }

  @ParameterizedTest
  @Versions({"V23, INTERRUPT", "V23, CLOSE", "V25, INTERRUPT", "V25, CLOSE"})
  void endsACallWhereverItWaits(Condor version, Stop stop) throws Exception {
    Pool pool = Pool.shared(version, BrokenConnectionIT.CONF);
    try (var lane =
        new Lane(pool.startd(), () -> CodClient.builder().environment(pool.environment()))) {
      var rehearsals = new Trials(List.of(lane));
      for (LibraryCall libraryCall : List.of(LibraryCall.REQUEST, LibraryCall.RELEASE)) {
        for (NetworkFault stall : rehearsals.faultsOf(libraryCall, false, Kind.STALL)) {
          if (stall.way() == Way.TO_CLIENT && stall.place() == Place.BEFORE) {
            stopDuring(stall, libraryCall, stop, lane);
          }
        }
      }
    }
    assertThat(pool.dir().resolve("spool")).isDirectoryNotContaining("glob:**/FS_*");
  }

  @SuppressWarnings("try") // Closing the client early is the point.
  private static void stopDuring(NetworkFault stall, LibraryCall libraryCall, Stop stop, Lane lane)
      throws Exception {
    try (Relay relay = lane.newRelay();
        CodClient cod = lane.newClient().withTimeout(Duration.ofHours(1))) {
      ClaimId id = lane.set(libraryCall.before);
      relay.arm(stall);
      var stillInterrupted = new AtomicBoolean();
      var call =
          new FutureTask<>(
              () -> {
                try {
                  return catchThrowableOfType(
                      CodException.class,
                      () -> libraryCall.run(cod, relay.target(), id, lane.job()));
                } finally {
                  stillInterrupted.set(Thread.currentThread().isInterrupted());
                }
              });
      Thread caller = new Thread(call);
      caller.start();
      relay.struck().get(Await.PATIENCE.toSeconds(), SECONDS);
      if (stop == Stop.INTERRUPT) {
        caller.interrupt();
      } else {
        cod.close();
      }

      CodException failure = call.get(PROMPTLY_SECONDS, SECONDS);
      String trial = libraryCall + ", " + stall + " => " + failure;
      assertThat(stillInterrupted.get()).as(trial).isEqualTo(stop == Stop.INTERRUPT);
      List<String> there = lane.claims().stream().map(claim -> claim.id().toString()).toList();
      if (failure == null) {
        assertThat(there).as("a release that a look has confirmed: " + trial).isEmpty();
      } else if (failure.reason() != Reason.OUTCOME_UNKNOWN) {
        assertThat(failure.reason()).as(trial).isEqualTo(Reason.CANCELLED);
        assertThat(there).as(trial).hasSize(id == null ? 0 : 1);
      } else if (stop == Stop.INTERRUPT) {
        // A closed client cannot look any more.
        assertThat(there).as(trial).isSubsetOf(failure.claimsLeft());
      }
    } finally {
      lane.clear();
    }
  }
}
