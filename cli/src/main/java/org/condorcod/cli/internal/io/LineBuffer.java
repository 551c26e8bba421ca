package org.condorcod.cli.internal.io;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Passes on whole lines, so that several writers to one stream do not mix within a line. */
public final class LineBuffer extends OutputStream {
  /** A longer line is passed on in pieces. */
  private static final int MAX_LINE_BYTES = 64 << 10;

  private final OutputStream shared;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  public LineBuffer(OutputStream shared) {
    this.shared = shared;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int whole = length;
    while (whole > 0 && bytes[offset + whole - 1] != '\n') {
      whole--;
    }
    if (whole > 0) {
      line.write(bytes, offset, whole);
      passOn();
    }
    line.write(bytes, offset + whole, length - whole);
    if (line.size() >= MAX_LINE_BYTES) {
      passOn();
    }
  }

  /** Finishes the last line, so that no other writer continues it. The shared stream stays open. */
  @Override
  public void close() throws IOException {
    if (line.size() > 0) {
      write('\n');
    }
  }

  private void passOn() throws IOException {
    synchronized (shared) {
      line.writeTo(shared);
    }
    line.reset();
  }
}
