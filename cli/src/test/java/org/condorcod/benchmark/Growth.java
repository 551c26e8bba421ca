package org.condorcod.benchmark;

import static org.condorcod.benchmark.Comparison.say;

import java.util.Arrays;
import java.util.function.IntFunction;

/** Prints the cost of some work at its usual size, and at ten and a hundred times that. */
public final class Growth {
  private static final int ROUNDS = 101;

  private Growth() {}

  /** The largest goes first, and warms the compiler up for the others. */
  public static void measure(String what, int usual, IntFunction<Runnable> work) {
    say("%s", what);
    cost(work.apply(usual * 100));
    for (int size : new int[] {usual * 100, usual * 10, usual}) {
      long[] cost = cost(work.apply(size));
      say("  %6d: %8.3f ms, %7d kB allocated", size, cost[0] / 1e6, cost[1] >> 10);
    }
  }

  /** The median time, and the calling thread's mean allocation. */
  private static long[] cost(Runnable work) {
    long[] nanos = new long[ROUNDS];
    long before = Heap.allocated();
    for (int i = 0; i < ROUNDS; i++) {
      long start = System.nanoTime();
      work.run();
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return new long[] {nanos[ROUNDS / 2], (Heap.allocated() - before) / ROUNDS};
  }
}
