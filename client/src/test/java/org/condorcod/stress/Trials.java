package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Runs trials of library calls, each on a lane that is free. */
final class Trials {
  private final BlockingQueue<Lane> free;
  private final OverlappingTrials trials = new OverlappingTrials();
  private final Queue<Trial> timedOut = new ConcurrentLinkedQueue<>();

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

  /** Returns whether the fault fired. */
  boolean start(Trial trial) throws InterruptedException {
    Lane lane = free.take();
    Relay relay = lane.newRelay();
    return trials.start(trial, relay, () -> run(trial, lane, relay));
  }

  void assertAllPass() {
    trials.assertAllPass();
    assertThat(timedOut).as("trials whose follow-up query timed out").hasSizeLessThanOrEqualTo(2);
  }

  private void run(Trial trial, Lane lane, Relay relay) {
    try {
      trial.run(lane, relay);
      if (trial.queryTimedOut()) {
        timedOut.add(trial);
      }
    } finally {
      free.add(lane);
    }
  }
}
