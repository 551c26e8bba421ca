package org.condorcod.benchmark;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** This JVM's memory, in bytes. */
final class Heap {
  private Heap() {}

  /** What is left after a full collection. */
  static long live() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /** All that this thread has ever allocated. */
  static long allocated() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }
}
