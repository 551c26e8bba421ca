package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.classad.Expr;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

/**
 * Listing and choosing slots, in a real collector that is filled with copies of a real slot's ad.
 */
class SlotsBenchmark {
  private static final ClaimRequest RANKED =
      ClaimRequest.on(Target.pool()).rankedBy(Expr.parse("Machine == \"localhost\""));
  private static final int ROUNDS = 7;

  @Test
  void chooseInALargePool() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "COLLECTOR_QUERY_WORKERS = 0");
        Peer peer = new Peer(pool);
        CodClient cod = CodClient.builder().environment(pool.environment()).build()) {
      cod.request(ClaimRequest.on(Target.local())).detach();
      Await.until("the collector to show the claim", () -> ListBenchmark.claimedSlots(pool) == 1);
      for (int slots : new int[] {1_000, 10_000}) {
        peer.run("advertise", "" + slots);
        Await.until(
            "the collector to hold every slot", () -> ListBenchmark.claimedSlots(pool) > slots);
        compare(
            pool,
            peer,
            "slots, of " + slots,
            () -> assertThat(cod.slots(RANKED)).hasSizeGreaterThan(slots));
        compare(
            pool, peer, "request and release, among " + slots, () -> cod.request(RANKED).release());
      }
    }
  }

  private static void compare(Pool pool, Peer peer, String what, Runnable work) throws Exception {
    Comparison.Turn ours =
        () -> {
          long start = System.nanoTime();
          work.run();
          return new long[] {System.nanoTime() - start};
        };
    for (int warmUp = 0; warmUp < 5; warmUp++) {
      ours.run();
    }
    Comparison comparison = new Comparison(pool, "COLLECTOR", "SHARED_PORT");
    for (int i = 0; i < ROUNDS; i++) {
      comparison.round(ours, () -> new long[] {peer.run("list_claims")[0]});
    }
    comparison.print(what);
  }
}
