package org.condorcod.internal.transfer;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;

/** Collects a stream in pieces of given sizes. What overflows one piece begins the next. */
final class PieceBuffer extends OutputStream {
  private final ByteArrayOutputStream overflow = new ByteArrayOutputStream();
  private byte[] piece = {};
  private int filled;

  void begin(int size) {
    byte[] waiting = overflow.toByteArray();
    overflow.reset();
    piece = new byte[size];
    write(waiting, 0, waiting.length);
  }

  int room() {
    return piece.length - filled;
  }

  boolean hasOverflow() {
    return overflow.size() > 0;
  }

  byte[] take() {
    byte[] taken = room() == 0 ? piece : Arrays.copyOf(piece, filled);
    piece = new byte[0];
    filled = 0;
    return taken;
  }

  @Override
  public void write(byte[] bytes, int offset, int count) {
    int fitting = Math.min(count, room());
    System.arraycopy(bytes, offset, piece, filled, fitting);
    filled += fitting;
    if (fitting < count) {
      overflow.write(bytes, offset + fitting, count - fitting);
    }
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }
}
