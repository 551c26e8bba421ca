package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Job;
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
 * A client that dies at any step leaves no claim and no process past a lease, and no suspended
 * slot. The relay plays the death: from one connection on, nothing more gets through.
 */
@Extended
class DeadClientIT {
  private static final Duration LEASE = Duration.ofSeconds(10);

  /** {@code -Dcod.deaths=N} tries more of the steps. */
  private static final int DEATHS = Integer.getInteger("cod.deaths", 8);

  private final String seconds = "600." + System.nanoTime();
  private @TempDir Path here;

  @ParameterizedTest
  @Versions
  void theMachineGoesBackToItsBatchWork(Condor version) throws IOException {
    Path upload = Files.write(here.resolve("data"), new byte[1_000_000]);
    Program program =
        Program.of(List.of("sh", "-c", "cat data - | tee copy", seconds))
            .uploading(upload)
            .withInput(InputStream.nullInputStream())
            .downloading("copy")
            .downloadingInto(here)
            .relayingTo(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
    BiConsumer<CodClient, ClaimRequest> run = (cod, request) -> cod.run(request, program);
    try (Pool pool = Pool.start(version, "production")) {
      for (BiConsumer<CodClient, ClaimRequest> work : List.of(run, this::controlAJob)) {
        int connections = attempt(pool, work, Integer.MAX_VALUE);
        for (int i = 0; i < DEATHS; i++) {
          attempt(pool, work, connections * (2 * i + 1) / (2 * DEATHS));
        }
      }

      Leftovers.assertNone(pool, seconds);
    }
  }

  private void controlAJob(CodClient cod, ClaimRequest request) {
    Claim claim = cod.request(request);
    claim.activate(Job.command("/bin/sleep", seconds).build());
    claim.suspend();
    claim.resume();
    claim.renew();
    claim.suspend();
    claim.release();
  }

  /** Does the work until the relay has carried that many connections. Returns how many it did. */
  private static int attempt(Pool pool, BiConsumer<CodClient, ClaimRequest> work, int connections) {
    CodClient.Builder user =
        CodClient.builder().environment(pool.environment()).tokenFile(pool.token("coduser2"));
    try (var relay = new Relay(pool.startd());
        CodClient cod = user.timeout(Await.PATIENCE).build()) {
      relay.dieAfter(connections, cod::close);
      try {
        work.accept(cod, ClaimRequest.on(relay.target()).withLease(LEASE));
      } catch (CodException e) {
        assertThat(relay.connections()).as(e.getMessage()).isGreaterThan(connections);
      }
      return relay.connections();
    }
  }
}
