package org.condorcod.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.condorcod.benchmark.Comparison.say;

import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.condorcod.Claim;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.id.DaemonAddress;
import org.junit.jupiter.api.Test;

/** The peer has no automatic renewal, so this row stands alone. */
class LeasesBenchmark {
  private static final int STUBS = 100;
  private static final int CLAIMS_EACH = 100;
  private static final Duration LEASE = Duration.ofMinutes(1);
  private static final Duration HELD = LEASE.multipliedBy(2);

  @Test
  void manyLeases() throws Exception {
    int threadsBefore = ManagementFactory.getThreadMXBean().getThreadCount();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    Process farm =
        new ProcessBuilder(java, "-cp", classPath, StubFarm.class.getName(), "" + STUBS)
            .redirectError(Redirect.INHERIT)
            .start();
    try (CodClient cod =
        CodClient.builder().environment(Map.of("CONDOR_CONFIG", "ONLY_ENV")).build()) {
      List<Target> startds =
          farm.inputReader(UTF_8)
              .lines()
              .limit(STUBS)
              .map(address -> Target.address(DaemonAddress.parse(address)))
              .toList();
      AtomicInteger reportedGone = new AtomicInteger();
      List<Claim> claims = new ArrayList<>();
      for (Target startd : startds) {
        ClaimRequest request = ClaimRequest.on(startd).withLease(LEASE);
        for (Claim claim : cod.request(request, Spread.of(CLAIMS_EACH))) {
          claims.add(claim.keepAlive(LEASE, (id, cause) -> reportedGone.incrementAndGet()));
        }
      }
      Thread.sleep(HELD.toMillis());

      int alive = startds.stream().mapToInt(s -> cod.list(ClaimQuery.on(s)).size()).sum();
      long heap = Heap.live();
      say(
          "%n%d claims on %d stubs, with leases of %d s, held for %d s",
          claims.size(), startds.size(), LEASE.toSeconds(), HELD.toSeconds());
      say("  lost          %d (reported gone: %d)", claims.size() - alive, reportedGone.get());
      say("  live heap     %d MB, limit %d MB", heap >> 20, Runtime.getRuntime().maxMemory() >> 20);
      say(
          "  peak threads  %d, of which the JVM and JUnit had %d before the client was made",
          ManagementFactory.getThreadMXBean().getPeakThreadCount(), threadsBefore);
    } finally {
      farm.getOutputStream().close();
    }
  }
}
