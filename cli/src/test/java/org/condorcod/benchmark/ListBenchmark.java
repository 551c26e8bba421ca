package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.benchmark.Comparison.say;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

/** A real collector, filled with copies of a real slot's ad. Each has a claim: the worst case. */
class ListBenchmark {
  private static final ClaimQuery EVERYTHING = ClaimQuery.on(Target.pool());
  private static final int ROUNDS = 7;

  @Test
  void listALargePool() throws Exception {
    // Queries stay in the collector's own process, where their CPU time can be seen.
    try (Pool pool = Pool.start(Condor.V23, "COLLECTOR_QUERY_WORKERS = 0");
        Peer peer = new Peer(pool);
        CodClient cod = CodClient.builder().environment(pool.environment()).build()) {
      cod.request(ClaimRequest.on(Target.local())).detach();
      Await.until("the collector to show the claim", () -> claimedSlots(pool) == 1);
      for (int slots : new int[] {1_000, 10_000}) {
        peer.run("advertise", "" + slots);
        Await.until("the collector to hold every slot", () -> claimedSlots(pool) == slots + 1);
        compare(pool, peer, cod, slots);
        printMemory(cod, slots);
      }
    }
  }

  private static void compare(Pool pool, Peer peer, CodClient cod, int slots) throws Exception {
    Comparison.Turn ours =
        () -> {
          AtomicInteger count = new AtomicInteger();
          long start = System.nanoTime();
          cod.list(EVERYTHING, claim -> count.incrementAndGet());
          long nanos = System.nanoTime() - start;
          assertThat(count).hasValue(slots + 1);
          return new long[] {nanos};
        };
    Comparison.Turn peers =
        () -> {
          long[] nanosAndCount = peer.run("list_claims");
          assertThat(nanosAndCount[1]).isEqualTo(slots + 1);
          return new long[] {nanosAndCount[0]};
        };
    for (int warmUp = 0; warmUp < 10; warmUp++) {
      ours.run();
    }
    peers.run();
    Comparison comparison = new Comparison(pool, "COLLECTOR", "SHARED_PORT");
    for (int i = 0; i < ROUNDS; i++) {
      comparison.round(ours, peers);
    }
    comparison.print("list over " + slots + " slots");
  }

  private static void printMemory(CodClient cod, int slots) {
    AtomicInteger count = new AtomicInteger();
    AtomicLong held = new AtomicLong(-Heap.live());
    long before = Heap.allocated();
    cod.list(
        EVERYTHING,
        claim -> {
          if (count.incrementAndGet() == slots) {
            held.addAndGet(Heap.live());
          }
        });
    say(
        "  our memory    %d kB held near the end, %d kB allocated by the calling thread",
        held.get() >> 10, (Heap.allocated() - before) >> 10);
  }

  static long claimedSlots(Pool pool) {
    return pool.run("condor_status", "-constraint", "NumCODClaims > 0", "-af", "Name")
        .lines()
        .count();
  }
}
