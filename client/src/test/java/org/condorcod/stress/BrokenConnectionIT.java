package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.condorcod.stress.NetworkFault.Kind.CUT;
import static org.condorcod.stress.NetworkFault.Kind.DELAY;
import static org.condorcod.stress.NetworkFault.Kind.DRIP;
import static org.condorcod.stress.NetworkFault.Kind.STALL;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.stress.LibraryCall.Scene;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * Breaks each command's connections to a real startd, at each frame. It tries a seeded sample of
 * the faults, which {@code -Dcod.faults=N} makes N times as large.
 */
@Extended
class BrokenConnectionIT {
  private static final int SAMPLE = Integer.getInteger("cod.faults", 1);
  private static final boolean EVERY_FRAME = Boolean.getBoolean("cod.everyFrame");
  private static final int HANDSHAKE_FRAMES = 14;
  private static final List<String> USERS = IntStream.range(0, 64).mapToObj(n -> "u" + n).toList();
  static final String CONF =
      "FS_LOCAL_DIR = $(SPOOL)\n"
          // It is there to defeat relays.
          + "SEC_FS_ENFORCE_CHANNEL_BINDING = false\n"
          + "VALID_COD_USERS = root coduser "
          + String.join(" ", USERS);

  private Pool pool;
  private List<Lane> lanes = List.of();

  @AfterEach
  void leavesNothing() {
    lanes.forEach(Lane::close);
    if (pool != null) {
      // A second claim whose release was broken off goes with its lease.
      Await.until("condor_status to show no claim", () -> pool.claims().isEmpty());
      assertThat(pool.dir().resolve("spool")).isDirectoryNotContaining("glob:**/FS_*");
    }
  }

  @ParameterizedTest
  @Versions
  void everyCallEndsInTimeAndLosesNoClaim(Condor version) throws InterruptedException {
    pool = Pool.shared(version, CONF);
    String issue = "for u; do condor_token_create -identity $u@pool.test; done";
    lanes =
        pool.run(("sh\n-ec\n" + issue + "\nsh\n" + String.join("\n", USERS)).split("\n"))
            .lines()
            .map(token -> new Lane(pool.startd(), () -> client().token(token)))
            .toList();
    Trials trials = new Trials(lanes);
    Random seeded = new Random(version.name().hashCode());
    for (LibraryCall libraryCall : LibraryCall.values()) {
      for (boolean resumed : List.of(false, true)) {
        List<NetworkFault> faults = trials.faultsOf(libraryCall, resumed, CUT, STALL, DRIP);
        Collections.shuffle(faults, seeded);
        int fired = 0;
        for (NetworkFault fault : EVERY_FRAME ? oneForEachFrame(resumed, faults, seeded) : faults) {
          fired += trials.start(new Trial(libraryCall, resumed, fault)) ? 1 : 0;
          if (!EVERY_FRAME && fired == share(libraryCall)) {
            break;
          }
        }
        assertThat(fired).as("faults that fired in " + libraryCall).isPositive();
      }
    }
    trials.assertAllPass();
  }

  @ParameterizedTest
  @Versions
  void aHandshakeByFsMayBeCutAnywhere(Condor version) throws InterruptedException {
    Trials trials = new Trials(List.of(byFs(version)));
    for (NetworkFault fault : trials.faultsOf(LibraryCall.REQUEST, false, CUT)) {
      assertThat(trials.start(new Trial(LibraryCall.REQUEST, false, fault)))
          .as("%s fired", fault)
          .isTrue();
    }
    trials.assertAllPass();
  }

  @ParameterizedTest
  @Versions
  void everyCallWorksAByteAtATime(Condor version) {
    Lane lane = byFs(version);
    for (LibraryCall libraryCall : LibraryCall.values()) {
      try (Relay relay = lane.newRelay()) {
        relay.bytewise();
        new Trial(libraryCall, false, null).run(lane, relay);
      }
    }
  }

  /** No look can find this claim, so the failure must not say that there is none. */
  @ParameterizedTest
  @Versions
  void aRequestThatArrivesAfterItsDeadlineHasAnUnknownOutcome(Condor version) {
    Lane lane = byFs(version);
    try (Relay relay = lane.newRelay();
        CodClient cod = lane.newClient()) {
      cod.claim(lane.set(Scene.IDLE), relay.target()).release();
      relay.arm(null);
      ClaimId rehearsal = cod.request(ClaimRequest.on(relay.target())).detach();
      int request = relay.frames(NetworkFault.Way.TO_STARTD) - 1;
      cod.claim(rehearsal).release();
      relay.arm(
          new NetworkFault(DELAY, NetworkFault.Way.TO_STARTD, request, NetworkFault.Place.BEFORE));
      CodClient hasty = cod.withTimeout(Duration.ofSeconds(2));
      CodException failure =
          catchThrowableOfType(
              CodException.class, () -> hasty.request(ClaimRequest.on(relay.target())));

      relay.endDelay();
      Await.until("the late claim", () -> !lane.claims().isEmpty());
      assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(Reason.OUTCOME_UNKNOWN);
    } finally {
      lane.clear();
    }
  }

  /** Once its handshakes are over, a fresh call goes on as a resumed one. */
  private static List<NetworkFault> oneForEachFrame(
      boolean resumed, List<NetworkFault> faults, Random seeded) {
    return NetworkFault.someOfEachFrame(faults, 1, seeded).stream()
        .filter(fault -> resumed || fault.frame() < HANDSHAKE_FRAMES)
        .toList();
  }

  /** A request has the most at stake, and a job costs about ten times what the others do. */
  private static int share(LibraryCall libraryCall) {
    if (libraryCall == LibraryCall.REQUEST) {
      return 40 * SAMPLE;
    }
    return libraryCall.before.hasJob() || libraryCall.after.hasJob() ? SAMPLE : 10 * SAMPLE;
  }

  private Lane byFs(Condor version) {
    pool = Pool.shared(version, CONF);
    lanes = List.of(new Lane(pool.startd(), this::client));
    return lanes.get(0);
  }

  private CodClient.Builder client() {
    return CodClient.builder().environment(pool.environment());
  }
}
