package org.condorcod.internal.run;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Pieces of bytes that one thread adds, as a stream for another. */
final class PieceStream extends InputStream {
  private static final byte[] END = {};
  private final BlockingQueue<byte[]> pieces = new LinkedBlockingQueue<>();
  private InputStream piece = InputStream.nullInputStream();
  private boolean ended;

  void add(byte[] bytes) {
    if (bytes.length > 0) {
      pieces.add(bytes);
    }
  }

  /** May be called more than once. */
  void end() {
    if (!pieces.contains(END)) {
      pieces.add(END);
    }
  }

  /** Whether the reader has begun the last piece that was added. */
  boolean isCaughtUp() {
    return pieces.isEmpty();
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? piece.read() : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int count) throws IOException {
    return hasMore() ? piece.read(bytes, offset, count) : -1;
  }

  private boolean hasMore() throws IOException {
    try {
      if (!ended && piece.available() == 0) {
        piece = new ByteArrayInputStream(pieces.take());
        ended = piece.available() == 0;
      }
      return !ended;
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }
}
