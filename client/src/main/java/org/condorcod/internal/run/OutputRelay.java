package org.condorcod.internal.run;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Writes one stream of a job to the user's. It writes on another thread, because no interrupt ends
 * a write to a pipe that nobody reads, and other jobs must go on meanwhile.
 */
final class OutputRelay implements StreamReader.Receiver {
  private static final int LONGEST_LINE = 1 << 20;

  /** The copies of a program share their streams, so a stalled one would take a thread for each. */
  private static final int MOST_WRITES = 4;

  /** A write that is waited for needs no further thread. Only a stalled one takes longer. */
  private static final long PROMPT_MILLIS = 100;

  private final OutputStream out;
  private final LineLabels labels;
  private final RunPlan plan;
  private final RunThreads threads;
  private CompletableFuture<Void> write = CompletableFuture.completedFuture(null);
  private byte[] unfinishedLine = new byte[0];
  private boolean inLine;

  private volatile boolean discarding;
  private volatile @Nullable CodException failure;

  OutputRelay(OutputStream out, String slot, RunPlan plan, RunThreads threads) {
    this.labels = new LineLabels(slot);
    this.out = out;
    this.plan = plan;
    this.threads = threads;
  }

  @Override
  public boolean isReady() {
    return discarding || (write.isDone() && plan.writes.get() < MOST_WRITES);
  }

  @Override
  public boolean isIdle() {
    return discarding || write.isDone();
  }

  /** Where several copies share the stream, this holds back an unfinished line. */
  @Override
  public void accept(byte[] bytes) {
    if (!plan.hasManyCopies()) {
      write(bytes);
      return;
    }
    byte[] all = Arrays.copyOf(unfinishedLine, unfinishedLine.length + bytes.length);
    System.arraycopy(bytes, 0, all, unfinishedLine.length, bytes.length);
    int end = all.length;
    while (end > 0 && all[end - 1] != '\n') {
      end--;
    }
    boolean tooLong = all.length - end >= LONGEST_LINE;
    end = tooLong ? all.length : end;
    unfinishedLine = Arrays.copyOfRange(all, end, all.length);
    inLine = all.length == 0 ? inLine : all[all.length - 1] != '\n';
    byte[] lines = Arrays.copyOf(all, end);
    if (tooLong && plan.program.isLabelled()) {
      // Else another copy's output could come to stand under this one's label.
      lines = Arrays.copyOf(all, end + 1);
      lines[end] = '\n';
      inLine = false;
    }
    write(lines);
  }

  /** Ends an unfinished line, so that another copy's output does not join it. */
  @Override
  public void finish() {
    if (inLine) {
      accept(new byte[] {'\n'});
    }
  }

  /** Gives up on a stream that nobody reads. */
  void discard() {
    failure =
        new CodException(
            Reason.FILE_ERROR,
            "The rest of the job's output was dropped, as its stream took nothing for too long.");
    discarding = true;
  }

  Optional<CodException> failure() {
    return Optional.ofNullable(failure);
  }

  private void write(byte[] bytes) {
    if (discarding || bytes.length == 0) {
      return;
    }
    byte[] shown = plan.program.isLabelled() ? labels.addTo(bytes) : bytes;
    plan.writes.incrementAndGet();
    write = write.thenRunAsync(() -> writeNow(shown), threads::runBlocking);
    try {
      write.get(PROMPT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException ignored) {
      // writeNow records a failure, and isReady() tells when a slow write has ended.
    }
  }

  static void flush(OutputStream out) throws IOException {
    out.flush();
    // It keeps its failures to itself, and System.out is one.
    if (out instanceof PrintStream printer && printer.checkError()) {
      throw new IOException("the stream reports an error");
    }
  }

  private void writeNow(byte[] bytes) {
    try {
      synchronized (out) {
        out.write(bytes);
        flush(out);
      }
    } catch (IOException | RuntimeException | Error e) {
      failure =
          new CodException(
              Reason.FILE_ERROR, "Cannot relay the job's output: " + e.getMessage(), e);
      discarding = true;
    } finally {
      plan.writes.decrementAndGet();
    }
  }
}
