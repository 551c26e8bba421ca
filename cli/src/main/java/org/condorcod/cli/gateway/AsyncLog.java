package org.condorcod.cli.gateway;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Writes log lines on a thread of its own, so that a log that nobody reads blocks no call. */
final class AsyncLog implements Consumer<String>, AutoCloseable {
  static final int MAX_WAITING_LINES = 10_000;

  private final Consumer<String> out;
  private final AtomicLong dropped = new AtomicLong();
  private final ExecutorService writer;

  AsyncLog(Consumer<String> out, ThreadFactory threads) {
    this.out = out;
    writer =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING_LINES),
            threads,
            (line, executor) -> dropped.incrementAndGet());
  }

  @Override
  public void accept(String line) {
    writer.execute(
        () -> {
          out.accept(line);
          long missing = dropped.getAndSet(0);
          if (missing > 0) {
            out.accept("Dropped " + missing + " log lines, because the log was not being read.");
          }
        });
  }

  /** Gives the waiting lines a moment to be written. */
  @Override
  public void close() {
    writer.shutdown();
    try {
      writer.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
