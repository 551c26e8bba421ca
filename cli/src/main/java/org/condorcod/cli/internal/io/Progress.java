package org.condorcod.cli.internal.io;

import java.io.IOException;
import java.io.OutputStream;
import java.util.OptionalInt;

/** A line on a terminal's stderr that shows progress, and is erased before any other output. */
public final class Progress implements AutoCloseable {
  private static final String ERASE = "\r\033[K";
  private static final long BYTES_PER_MIB = 1 << 20;

  private final Output err;
  private final boolean wanted;
  private String shown = "";
  private boolean atLineStart = true;

  public Progress(Output err, boolean wanted) {
    this.err = err;
    this.wanted = wanted;
  }

  public void claimed(int granted, int count) {
    show(granted == count ? "" : "Claimed " + granted + " of " + count);
  }

  public void uploaded(long bytes, long total) {
    show(bytes >= total ? "" : "Uploaded " + size(bytes) + " of " + size(total));
  }

  public void downloaded(long bytes) {
    show("Downloaded " + size(bytes));
  }

  /** The total is unknown while lines are still coming. */
  public void tasksDone(int done, OptionalInt total, int failed) {
    show(
        "Done "
            + done
            + (total.isPresent() ? " of " + total.getAsInt() : "")
            + (failed > 0 ? ", " + failed + " failed" : ""));
  }

  /**
   * Wraps a stream that may go to the same terminal, so that the two do not overwrite each other.
   */
  public OutputStream sharedWith(OutputStream stream) {
    if (!wanted) {
      return stream;
    }
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0) {
          synchronized (Progress.this) {
            show("");
            stream.write(bytes, offset, length);
            atLineStart = bytes[offset + length - 1] == '\n';
          }
        }
      }
    };
  }

  private synchronized void show(String line) {
    if (wanted && !line.equals(shown)) {
      // The cursor goes back, so that whatever comes next writes over this.
      err.draw((atLineStart ? "" : "\n") + ERASE + (line.isEmpty() ? "" : line + "\r"));
      atLineStart = true;
      shown = line;
    }
  }

  private static String size(long bytes) {
    return bytes < BYTES_PER_MIB
        ? bytes / 1024 + " KiB"
        : bytes / BYTES_PER_MIB + "." + bytes % BYTES_PER_MIB * 10 / BYTES_PER_MIB + " MiB";
  }

  @Override
  public void close() {
    show("");
  }
}
