package org.condorcod.internal.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The protection of each frame of a connection, in both directions. A frame is a flag that marks
 * the end of a message, a 32-bit length, a MAC where one is in use, and the payload
 * (reli_sock.cpp).
 */
interface Seal {
  int HEADER_BYTES = 5;

  /** The whole frame that carries the first {@code length} bytes of {@code payload}. */
  byte[] seal(byte[] payload, int length, boolean last);

  /** How many bytes follow the header beyond the length that it states. */
  default int macBytes() {
    return 0;
  }

  /** The payload of a whole frame, or null if the frame fails its integrity check. */
  byte @Nullable [] open(byte[] frame);

  /** A frame with its header written, and room for the rest. */
  static byte[] newFrame(boolean last, int statedLength, int macBytes) {
    return ByteBuffer.allocate(HEADER_BYTES + macBytes + statedLength)
        .put((byte) (last ? 1 : 0))
        .putInt(statedLength)
        .array();
  }

  /** The frame from {@code offset} on. */
  static byte[] tail(byte[] frame, int offset) {
    return Arrays.copyOfRange(frame, offset, frame.length);
  }
}
