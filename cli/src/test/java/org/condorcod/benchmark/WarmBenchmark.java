package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

class WarmBenchmark {
  private static final int WARM_UP = 15_000;
  private static final int ROUNDS = 21;
  private static final int CYCLES = 200;

  @Test
  void requestAndRelease() throws Exception {
    try (Pool pool = Pool.start(Condor.V23);
        Peer peer = new Peer(pool);
        CodClient cod = CodClient.builder().environment(pool.environment()).build()) {
      String startd = pool.startd();
      ClaimRequest request = ClaimRequest.on(Target.address(DaemonAddress.parse(startd)));
      cycle(cod, request, WARM_UP);
      peer.run("warm", startd, "" + CYCLES);

      Comparison comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
      for (int i = 0; i < ROUNDS; i++) {
        comparison.round(
            () -> cycle(cod, request, CYCLES), () -> peer.run("warm", startd, "" + CYCLES));
      }
      assertThat(pool.claims()).isEmpty();
      comparison.print("Warm request + release, one thread, " + CYCLES + " cycles a round");
    }
  }

  private static long[] cycle(CodClient cod, ClaimRequest request, int cycles) {
    long[] times = new long[cycles];
    for (int i = 0; i < cycles; i++) {
      long start = System.nanoTime();
      cod.request(request).release();
      times[i] = System.nanoTime() - start;
    }
    return times;
  }
}
