package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs trials so that only their waiting overlaps: each starts once the one before has met its
 * fault. So they do not take from each other the time that their deadlines allow.
 */
final class Trials {
  private final BlockingQueue<Lane> free;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<CompletableFuture<Void>> started = new ArrayList<>();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  private final Queue<Trial> timedOut = new ConcurrentLinkedQueue<>();
  private final AtomicInteger struck = new AtomicInteger();

  Trials(List<Lane> lanes) {
    free = new LinkedBlockingQueue<>(lanes);
  }

  /** Every fault of those kinds that can hit the call, learned from a run with none. */
  List<NetworkFault> faultsOf(LibraryCall libraryCall, boolean resumed, NetworkFault.Kind... kinds)
      throws InterruptedException {
    Lane lane = free.take();
    try (Relay relay = lane.newRelay()) {
      new Trial(libraryCall, resumed, null).run(lane, relay);
      return NetworkFault.everywhere(relay, kinds);
    } finally {
      free.add(lane);
    }
  }

  /**
   * Returns whether the fault fired. A call that polls may need fewer frames than its rehearsal.
   */
  boolean start(Trial trial) throws InterruptedException {
    Lane lane = free.take();
    Relay relay = lane.newRelay();
    var run = CompletableFuture.runAsync(() -> run(trial, lane, relay), threads);
    started.add(run);
    CompletableFuture.anyOf(relay.struck(), run).join();
    return relay.struck().isDone();
  }

  void assertAllPass() {
    started.forEach(CompletableFuture::join);
    threads.shutdown();
    System.out.println(
        started.size()
            + " trials, of which "
            + struck
            + " met their fault; follow-up queries that timed out: "
            + timedOut.size());
    assertThat(String.join("\n\n", failures)).as(failures.size() + " failed trials").isEmpty();
    assertThat(timedOut).as("trials whose follow-up query timed out").hasSizeLessThanOrEqualTo(2);
    assertThat(struck.get()).as("faults that fired").isPositive();
  }

  private void run(Trial trial, Lane lane, Relay relay) {
    try (relay) {
      trial.run(lane, relay);
      if (trial.queryTimedOut()) {
        timedOut.add(trial);
      }
    } catch (AssertionError | RuntimeException e) {
      failures.add(trial + "\n  but " + e);
    } finally {
      struck.addAndGet(relay.struck().isDone() ? 1 : 0);
      free.add(lane);
    }
  }
}
