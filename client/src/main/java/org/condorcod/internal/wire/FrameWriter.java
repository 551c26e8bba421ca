package org.condorcod.internal.wire;

import java.util.Arrays;
import org.condorcod.internal.concurrent.Deadline;

/** Cuts outgoing messages into frames, and sends as many frames as it may in one write. */
final class FrameWriter {
  private static final int FRAME_BYTES = 64 * 1024;

  private final Transport transport;
  private Seal seal;

  private byte[] payload = new byte[1024];
  private int payloadLength;
  private byte[] queue = new byte[0];
  private int queueLength;
  private long bytesSent;

  FrameWriter(Transport transport, Seal seal) {
    this.transport = transport;
    this.seal = seal;
  }

  void seal(Seal seal) {
    this.seal = seal;
  }

  void write(byte[] bytes, Deadline deadline) {
    for (int done = 0; done < bytes.length; ) {
      // A full frame waits for the next byte: if the message ended here, an empty frame would have
      // to follow, which HTCondor rejects.
      if (payloadLength == FRAME_BYTES) {
        endFrame(false);
        flush(deadline);
      }
      int count = Math.min(bytes.length - done, FRAME_BYTES - payloadLength);
      payload = withRoom(payload, payloadLength + count);
      System.arraycopy(bytes, done, payload, payloadLength, count);
      payloadLength += count;
      done += count;
    }
  }

  /** Queues the message's last frame. An empty message has none. */
  void endMessage() {
    if (payloadLength > 0) {
      endFrame(true);
    }
  }

  void flush(Deadline deadline) {
    if (queueLength > 0) {
      int length = queueLength;
      queueLength = 0;
      bytesSent += length;
      transport.write(queue, length, deadline);
    }
  }

  long bytesSent() {
    return bytesSent;
  }

  private void endFrame(boolean last) {
    byte[] frame = seal.seal(payload, payloadLength, last);
    payloadLength = 0;
    queue = withRoom(queue, queueLength + frame.length);
    System.arraycopy(frame, 0, queue, queueLength, frame.length);
    queueLength += frame.length;
  }

  private static byte[] withRoom(byte[] bytes, int needed) {
    return needed <= bytes.length ? bytes : Arrays.copyOf(bytes, 2 * needed);
  }
}
