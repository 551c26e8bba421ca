package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.condorcod.stress.Mishap.Kind.CUT;
import static org.condorcod.stress.Mishap.Kind.DELAY;
import static org.condorcod.stress.Mishap.Kind.DRIP;
import static org.condorcod.stress.Mishap.Kind.STALL;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.stress.Errand.Scene;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Breaks each command's connections to a real startd, at each frame. It tries a seeded sample of
 * the mishaps, which {@code -Dcod.mishaps=N} makes N times as large.
 */
class BrokenConnectionIT {
  private static final int SAMPLE = Integer.getInteger("cod.mishaps", 1);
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
  @EnumSource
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
    for (Errand errand : Errand.values()) {
      for (boolean resumed : List.of(false, true)) {
        List<Mishap> mishaps = trials.mishapsOf(errand, resumed, CUT, STALL, DRIP);
        Collections.shuffle(mishaps, seeded);
        int fired = 0;
        for (Mishap mishap : EVERY_FRAME ? oneForEachFrame(resumed, mishaps) : mishaps) {
          fired += trials.start(new Trial(errand, resumed, mishap)) ? 1 : 0;
          if (!EVERY_FRAME && fired == share(errand)) {
            break;
          }
        }
        assertThat(fired).as("faults that fired in " + errand).isPositive();
      }
    }
    trials.assertAllPass();
  }

  @ParameterizedTest
  @EnumSource
  void aHandshakeByFsMayBeCutAnywhere(Condor version) throws InterruptedException {
    Trials trials = new Trials(List.of(byFs(version)));
    for (Mishap mishap : trials.mishapsOf(Errand.REQUEST, false, CUT)) {
      assertThat(trials.start(new Trial(Errand.REQUEST, false, mishap)))
          .as("%s fired", mishap)
          .isTrue();
    }
    trials.assertAllPass();
  }

  @ParameterizedTest
  @EnumSource
  void everyCallWorksAByteAtATime(Condor version) {
    Lane lane = byFs(version);
    for (Errand errand : Errand.values()) {
      try (Relay relay = lane.newRelay()) {
        relay.bytewise();
        new Trial(errand, false, null).run(lane, relay);
      }
    }
  }

  /** No look can find this claim, so the failure must not say that there is none. */
  @ParameterizedTest
  @EnumSource
  void aRequestThatArrivesAfterItsDeadlineHasAnUnknownOutcome(Condor version) {
    Lane lane = byFs(version);
    try (Relay relay = lane.newRelay();
        CodClient cod = lane.newClient()) {
      cod.claim(lane.set(Scene.IDLE), relay.target()).release();
      relay.arm(null);
      ClaimId rehearsal = cod.request(ClaimRequest.on(relay.target())).detach();
      int request = relay.frames(Mishap.Way.TO_STARTD) - 1;
      cod.claim(rehearsal).release();
      relay.arm(new Mishap(DELAY, Mishap.Way.TO_STARTD, request, Mishap.Place.BEFORE));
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

  private static Collection<Mishap> oneForEachFrame(boolean resumed, List<Mishap> shuffled) {
    Map<String, Mishap> byFrame = new LinkedHashMap<>();
    for (Mishap mishap : shuffled) {
      // Once its handshakes are over, a fresh call goes on as a resumed one.
      if (resumed || mishap.frame() < HANDSHAKE_FRAMES) {
        byFrame.putIfAbsent(mishap.way() + " " + mishap.frame(), mishap);
      }
    }
    return byFrame.values();
  }

  /** A request has the most at stake, and a job costs about ten times what the others do. */
  private static int share(Errand errand) {
    if (errand == Errand.REQUEST) {
      return 40 * SAMPLE;
    }
    return errand.before.hasJob() || errand.after.hasJob() ? SAMPLE : 10 * SAMPLE;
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
