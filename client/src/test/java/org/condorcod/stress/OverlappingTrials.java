package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Runs trials so that only their waiting overlaps: each starts once the one before has met its
 * fault. So they do not take from each other the time that their deadlines allow.
 */
final class OverlappingTrials {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<CompletableFuture<Void>> started = new ArrayList<>();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  private int fired;

  /**
   * Returns whether the fault fired: a call that polls may need fewer frames than its rehearsal.
   * The relay is closed when the trial ends.
   */
  boolean start(Object name, Relay relay, Runnable trial) {
    var run = CompletableFuture.runAsync(() -> run(name, relay, trial), threads);
    started.add(run);
    CompletableFuture.anyOf(relay.struck(), run).join();
    boolean struck = relay.struck().isDone();
    fired += struck ? 1 : 0;
    return struck;
  }

  void assertAllPass() {
    started.forEach(CompletableFuture::join);
    threads.shutdown();
    System.out.println(started.size() + " trials, of which " + fired + " met their fault");
    assertThat(String.join("\n\n", failures)).as(failures.size() + " failed trials").isEmpty();
    assertThat(fired).as("faults that fired").isPositive();
  }

  private void run(Object name, Relay relay, Runnable trial) {
    try (relay) {
      trial.run();
    } catch (AssertionError | RuntimeException e) {
      failures.add(name + "\n  but " + e);
    }
  }
}
