package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.stress.NetworkFault.Kind.CUT;
import static org.condorcod.stress.NetworkFault.Kind.DRIP;
import static org.condorcod.stress.NetworkFault.Kind.STALL;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.error.CodException;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * Gives each of many runs one cut, stall or drip: in its request, the start of its sshd or of its
 * helper jobs, its output, its download or its release. It tries a seeded sample of the faults,
 * which {@code -Dcod.faults=N} makes N times as large.
 */
@Extended
class BrokenRunIT {
  private static final int FAULTS_OF_A_KIND = 4 * Integer.getInteger("cod.faults", 1);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration LEASE = Duration.ofSeconds(30);

  /** More than the activation's ad carries. */
  private static final int UPLOAD_BYTES = 700_000;

  private final String marker = "600." + System.nanoTime();
  private final byte[] data = new byte[UPLOAD_BYTES + 1000];
  private final AtomicInteger neverStarted = new AtomicInteger();
  private @TempDir Path here;

  @ParameterizedTest
  @Versions({"V23, false", "V25, true"})
  void aProgramThatHasStartedLosesNoByte(Condor version, boolean sshd) throws IOException {
    Random seeded = new Random(version.name().hashCode());
    seeded.nextBytes(data);
    Files.write(here.resolve("data"), Arrays.copyOf(data, UPLOAD_BYTES));
    try (Pool pool =
            sshd
                ? Pool.start(version, "production")
                : Pool.start(version, "production", "no-sshd");
        var rehearsal = new Relay(pool.startd())) {
      run(pool, rehearsal, null);
      var trials = new OverlappingTrials();
      for (NetworkFault.Kind kind : List.of(CUT, STALL, DRIP)) {
        List<NetworkFault> faults = NetworkFault.everywhere(rehearsal, kind);
        Collections.shuffle(faults, seeded);
        int fired = 0;
        for (int i = 0; fired < FAULTS_OF_A_KIND; i++) {
          NetworkFault fault = faults.get(i);
          var relay = new Relay(pool.startd());
          fired += trials.start(fault, relay, () -> run(pool, relay, fault)) ? 1 : 0;
        }
      }
      trials.assertAllPass();
      System.out.println("Programs that a fault kept from starting: " + neverStarted);
      Leftovers.assertNone(pool, marker);
    }
  }

  private void run(Pool pool, Relay relay, NetworkFault fault) {
    CodClient.Builder user =
        CodClient.builder().environment(pool.environment()).tokenFile(pool.token("coduser2"));
    try (CodClient cod = user.timeout(fault == null ? Await.PATIENCE : TIMEOUT).build()) {
      Path folder = Files.createTempDirectory(here, "run");
      var out = new ByteArrayOutputStream();
      Program program =
          Program.of(List.of("sh", "-c", "cat data - | tee copy; exit 7", marker))
              .uploading(here.resolve("data"))
              .withInput(new ByteArrayInputStream(data, UPLOAD_BYTES, data.length))
              .downloading("copy")
              .downloadingInto(folder)
              .relayingTo(out, out);
      relay.arm(fault);
      Optional<Outcome> outcome = attempt(cod, relay, program, fault);
      if (outcome.isEmpty()) {
        assertThat(out.size()).as("the output of a program that never started").isZero();
        assertThat(folder).isEmptyDirectory();
        neverStarted.incrementAndGet();
      } else {
        assertThat(outcome.get().exitStatus()).as(outcome.get().toString()).hasValue(7);
        assertThat(Arrays.mismatch(out.toByteArray(), data)).isEqualTo(-1);
        assertThat(Arrays.mismatch(Files.readAllBytes(folder.resolve("copy")), data)).isEqualTo(-1);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Empty if the fault ended the run before the program had a status. */
  private static Optional<Outcome> attempt(
      CodClient cod, Relay relay, Program program, NetworkFault fault) {
    try {
      Outcome outcome = cod.run(ClaimRequest.on(relay.target()).withLease(LEASE), program);
      outcome.failure().ifPresent(failure -> assertIsDue(fault, failure));
      return Optional.of(outcome).filter(ended -> ended.exitStatus().isPresent());
    } catch (CodException e) {
      assertIsDue(fault, e);
      return Optional.empty();
    }
  }

  private static void assertIsDue(NetworkFault fault, CodException failure) {
    assertThat(fault).as("a fault behind: " + failure.getMessage()).isNotNull();
    assertThat(failure.reason()).as(failure.getMessage()).isIn(fault.reasons());
  }
}
