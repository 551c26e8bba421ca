package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

class ColdBenchmark {
  private static final int ROUNDS = 31;

  @Test
  void newProcesses() throws Exception {
    Launcher.ofCheckout().awaitClassArchive();
    try (Pool pool = Pool.start(Condor.V23);
        Peer peer = new Peer(pool)) {
      Path kept = pool.newFolder().resolve("sessions");
      compare(pool, peer, () -> kept, "resuming the session of an earlier one");
      compare(pool, peer, () -> pool.newFolder().resolve("sessions"), "with no session kept");
      assertThat(pool.claims()).isEmpty();
    }
  }

  private static void compare(Pool pool, Peer peer, Supplier<Path> sessions, String how)
      throws Exception {
    String startd = pool.startd();
    Comparison.Turn ours =
        () -> {
          Launch request = Launch.of(pool, sessions.get(), "request", "-addr", startd, "--quiet");
          Launch release = Launch.of(pool, sessions.get(), "release", "-id", request.out());
          return new long[] {request.nanos(), release.nanos()};
        };
    Comparison.Turn peers = () -> peer.run("cold", startd);
    ours.run();
    peers.run();
    Comparison comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
    for (int i = 0; i < ROUNDS; i++) {
      comparison.round(ours, peers);
    }
    comparison.print("request as a new process, " + how, 0);
    comparison.print("release as a new process, " + how, 1);
  }
}
