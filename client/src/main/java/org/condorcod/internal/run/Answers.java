package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Cuts one of a worker's output streams into answers, each of which ends with its mark. */
final class Answers extends OutputStream {
  /** Its first byte occurs nowhere else in it, so a match that fails has hidden no other. */
  private final byte[] mark;

  private final BlockingQueue<Spool> whole = new LinkedBlockingQueue<>();
  private Spool current = new Spool();
  private int matched;
  private boolean closed;

  Answers(String text) {
    mark = ('\001' + text + '\002').getBytes(UTF_8);
  }

  /** The next answer, which the caller closes; or null if none is whole in time. */
  @Nullable Spool poll(Duration limit) throws InterruptedException {
    return whole.poll(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  @Override
  public void write(int one) throws IOException {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int count) throws IOException {
    int end = offset + count;
    for (int at = offset; at < end && !closed; ) {
      if (bytes[at] == mark[matched]) {
        at++;
        if (++matched == mark.length) {
          whole.add(current);
          current = new Spool();
          matched = 0;
        }
      } else {
        current.write(mark, 0, matched);
        matched = 0;
        int start = at;
        while (at < end && bytes[at] != mark[0]) {
          at++;
        }
        current.write(bytes, start, at - start);
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    current.close();
    whole.forEach(Spool::close);
    whole.clear();
  }
}
