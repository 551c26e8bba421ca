package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Target;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * Many threads and many cycles leave nothing behind. {@code -Dcod.cycles=20000} is the full run.
 */
@Extended
class LoadIT {
  private static final int THREADS = 32;
  private static final int CYCLES = Integer.getInteger("cod.cycles", 2000);

  /**
   * Above what a client remembers of its latest claims. A leak of one ad a cycle is far above it.
   */
  private static final long HEAP_GROWTH = 1 << 20;

  private Pool pool;
  private Target startd;
  private Set<Thread> threadsBefore;
  private Set<String> socketsBefore;

  @AfterEach
  void leavesNothing() {
    if (pool != null) {
      assertThat(pool.claims().size()).as("claims").isZero();
      assertThat(pool.dir().resolve("spool")).isDirectoryNotContaining("glob:**/FS_*");
      assertThat(descriptors()).isSubsetOf(socketsBefore);
      Await.until("the client's threads to end", () -> threadsBefore.containsAll(threads()));
    }
  }

  @ParameterizedTest
  @Versions
  void threadsShareOneClientForWholeLifeCycles(Condor version) throws Exception {
    Set<String> ids = ConcurrentHashMap.newKeySet();
    try (CodClient cod = client(version)) {
      onEachThread(
          () -> {
            String seconds = "600." + Thread.currentThread().getId() + "0" + System.nanoTime();
            try (Claim claim = cod.request(ClaimRequest.on(startd))) {
              ids.add(claim.id().toString());
              claim.activate(Job.command("/bin/sleep", seconds).build());
              Await.until("the job", () -> !Processes.withMarker(seconds).isEmpty());
              claim.suspend();
              assertThat(Processes.withMarker(seconds))
                  .singleElement()
                  .matches(Processes::isStopped);
            }
            assertThat(Processes.withMarker(seconds)).isEmpty();
          });
    }
    assertThat(ids).hasSize(THREADS);
  }

  @ParameterizedTest
  @Versions
  void theHeapStaysFlat(Condor version) throws Exception {
    try (CodClient cod = client(version)) {
      cycle(cod, CYCLES / 2);
      long halfWay = heapInUse();
      cycle(cod, CYCLES / 2);
      long atTheEnd = heapInUse();
      System.out.println(
          "Heap half way: " + halfWay + "; after " + CYCLES + " cycles: " + atTheEnd);
      assertThat(atTheEnd - halfWay).isLessThan(HEAP_GROWTH);
    }
  }

  private void cycle(CodClient cod, int count) throws Exception {
    onEachThread(
        () -> {
          for (int i = 0; i < (count + THREADS - 1) / THREADS; i++) {
            cod.request(ClaimRequest.on(startd)).release();
          }
        });
  }

  private CodClient client(Condor version) {
    pool = Pool.shared(version, BrokenConnectionIT.CONF);
    startd = Target.address(DaemonAddress.parse(pool.startd()));
    CodClient.Builder client = CodClient.builder().environment(pool.environment());
    client.timeout(Await.PATIENCE);
    // The JDK opens a socket of its own on first use, and keeps it.
    try (CodClient first = client.build()) {
      first.request(ClaimRequest.on(startd)).release();
    }
    threadsBefore = threads();
    socketsBefore = descriptors();
    return client.build();
  }

  private static void onEachThread(Runnable work) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<?> done :
          threads.invokeAll(
              IntStream.range(0, THREADS).mapToObj(n -> Executors.callable(work)).toList())) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  /** The least of several, since a collector may leave some garbage in all but every fourth. */
  private static long heapInUse() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 5; i++) {
      System.gc();
      least = Math.min(least, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
    return least;
  }

  private static Set<Thread> threads() {
    Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
    threads.removeIf(thread -> thread.getName().startsWith("process reaper"));
    return threads;
  }

  /** This process's sockets and selectors. */
  private static Set<String> descriptors() {
    Set<String> open = new HashSet<>();
    for (File link : List.of(new File("/proc/self/fd").listFiles())) {
      try {
        String what = Files.readSymbolicLink(link.toPath()).toString();
        if (what.startsWith("socket:") || what.startsWith("anon_inode:")) {
          open.add(link.getName() + " " + what);
        }
      } catch (IOException closed) {
        // It was the listing's own.
      }
    }
    return open;
  }
}
