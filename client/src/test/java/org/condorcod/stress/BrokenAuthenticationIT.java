package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.stress.NetworkFault.Kind.CUT;
import static org.condorcod.stress.NetworkFault.Kind.DRIP;
import static org.condorcod.stress.NetworkFault.Kind.STALL;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * Cuts, stalls or slows each frame of each method's handshake. To the daemon, a cut is a client
 * that was killed at that step. {@code -Dcod.faults=N} gives each frame N faults, where it has
 * them.
 */
@Extended
class BrokenAuthenticationIT {
  private static final int FAULTS_OF_A_FRAME = Integer.getInteger("cod.faults", 1);
  private static final List<String> METHODS =
      List.of("KERBEROS", "SCITOKENS", "MUNGE", "PASSWORD", "FS_REMOTE");
  private static final Duration TIMEOUT = Duration.ofSeconds(6);

  /** For a loaded machine. A stall never ends, so any bound shows that the deadline ended it. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  private Pool pool;

  @ParameterizedTest
  @Versions
  void theNetworkIsBlamedAndNotTheCredential(Condor version) {
    String methods = String.join(", ", METHODS);
    try (Pool started =
        Pool.start(
            version,
            "kerberos",
            "scitokens",
            "munge",
            "password",
            "fs-remote",
            // It is there to defeat relays.
            "SEC_FS_ENFORCE_CHANNEL_BINDING = false",
            "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKENS, " + methods,
            "STARTD.SEC_WRITE_AUTHENTICATION_METHODS = " + methods)) {
      pool = started;
      ProcessHandle startd = pool.daemon("STARTD").orElseThrow();
      var seeded = new Random(version.name().hashCode());
      METHODS.forEach(method -> breakEachFrame(method, seeded));

      assertThat(startd.isAlive()).as("whether the startd has survived").isTrue();
      assertThat(pool.claims()).isEmpty();
      assertThat(pool.dir().resolve("remote")).isDirectoryNotContaining("glob:**/FS_REMOTE_*");
    }
  }

  private void breakEachFrame(String method, Random seeded) {
    try (CodClient cod = clientBy(method, Await.PATIENCE);
        var first = new Relay(pool.startd());
        var rehearsal = new Relay(pool.startd());
        Claim claim = cod.request(ClaimRequest.on(first.target()))) {
      try (CodClient fresh = clientBy(method, Await.PATIENCE)) {
        fresh.claim(claim.id(), rehearsal.target()).renew();
      }
      var trials = new OverlappingTrials();
      List<NetworkFault> all = NetworkFault.everywhere(rehearsal, CUT, STALL, DRIP);
      for (NetworkFault fault : NetworkFault.someOfEachFrame(all, FAULTS_OF_A_FRAME, seeded)) {
        String name = method + ", " + fault;
        // On a loaded machine a call can reach its timeout before it reaches the frame.
        boolean fired = false;
        for (int attempt = 0; attempt < 3 && !fired; attempt++) {
          var relay = new Relay(pool.startd());
          fired = trials.start(name, relay, () -> renew(claim.id(), method, relay, fault));
        }
        assertThat(fired).as("whether the fault fired: " + name).isTrue();
      }
      trials.assertAllPass();
    }
  }

  /** A renewal may be repeated, so all of a method's trials can share a claim. */
  private void renew(ClaimId id, String method, Relay relay, NetworkFault fault) {
    relay.arm(fault);
    long start = System.nanoTime();
    try (CodClient cod = clientBy(method, TIMEOUT)) {
      cod.claim(id, relay.target()).renew();
    } catch (CodException e) {
      assertThat(e.reason()).as(e.getMessage()).isIn(fault.reasons());
    }
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(TIMEOUT.plus(SLACK));
  }

  private CodClient clientBy(String method, Duration timeout) {
    Map<String, String> environment = new HashMap<>(pool.environment());
    environment.put("_CONDOR_SEC_CLIENT_AUTHENTICATION_METHODS", method);
    return CodClient.builder().environment(environment).timeout(timeout).build();
  }
}
