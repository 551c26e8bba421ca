package org.condorcod.internal.wire;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.text.Limits;

/** Reads incoming messages a frame at a time, so that a message of any size needs little memory. */
final class FrameReader {
  private static final byte[] NOTHING = new byte[0];

  /** HTCondor writes 0 or 1, and accepts up to this. */
  private static final int MAX_END_FLAG = 10;

  /** The most that is allocated on the peer's word. A file's frames, of 256 KiB, fit. */
  private static final int STEP_BYTES = 260 << 10;

  private final Transport transport;
  private Seal seal;

  private final byte[] buffer = new byte[8192];
  private int bufferStart;
  private int bufferEnd;

  private byte[] payload = NOTHING;
  private int position;
  private boolean inMessage;
  private boolean lastFrame;
  private long messageBytes;
  private int messageLimit = Limits.MESSAGE_BYTES;
  private long bytesReceived;

  FrameReader(Transport transport, Seal seal) {
    this.transport = transport;
    this.seal = seal;
  }

  void seal(Seal seal) {
    this.seal = seal;
  }

  void limitMessages(int bytes) {
    messageLimit = bytes;
  }

  long bytesReceived() {
    return bytesReceived;
  }

  /** The message's next {@code count} bytes. Memory grows as they come, not on the peer's word. */
  byte[] read(int count, Deadline deadline) {
    byte[] bytes = NOTHING;
    for (int done = 0; done < count; ) {
      demandByte(deadline);
      if (done == 0 && position == 0 && count == payload.length) {
        position = count;
        return payload;
      }
      int part = Math.min(count - done, payload.length - position);
      if (done + part > bytes.length) {
        bytes = Arrays.copyOf(bytes, (int) Math.min(count, 2L * (done + part)));
      }
      System.arraycopy(payload, position, bytes, done, part);
      position += part;
      done += part;
    }
    return bytes;
  }

  byte[] readUnframed(int count, Deadline deadline) {
    return receive(NOTHING, count, deadline);
  }

  byte[] takeBuffered() {
    byte[] bytes = Arrays.copyOfRange(buffer, bufferStart, bufferEnd);
    bufferStart = bufferEnd;
    return bytes;
  }

  /** The message's next byte, which stays unread. */
  byte peek(Deadline deadline) {
    demandByte(deadline);
    return payload[position];
  }

  /** How many bytes of the current frame lie before the next zero, or before the frame's end. */
  int bytesBeforeZero() {
    int end = position;
    while (end < payload.length && payload[end] != 0) {
      end++;
    }
    return end - position;
  }

  /** Whether the message has another byte. Waits for a message, if none has begun. */
  boolean hasMore(Deadline deadline) {
    while (position == payload.length) {
      if (inMessage && lastFrame) {
        return false;
      }
      nextFrame(deadline);
    }
    return true;
  }

  void finishMessage(Deadline deadline) {
    while (inMessage && !lastFrame) {
      nextFrame(deadline);
    }
    inMessage = false;
    payload = NOTHING;
    position = 0;
    messageBytes = 0;
  }

  boolean await(Duration time) {
    if (position < payload.length || bufferStart < bufferEnd) {
      return true;
    }
    int count = transport.poll(buffer, 0, buffer.length, time);
    bufferStart = 0;
    bufferEnd = Math.max(0, count);
    bytesReceived += bufferEnd;
    return count != 0;
  }

  private void demandByte(Deadline deadline) {
    if (!hasMore(deadline)) {
      throw Failures.protocol(transport.peerAddress(), "sent a message that ends too soon");
    }
  }

  private void nextFrame(Deadline deadline) {
    byte[] frame = receive(NOTHING, Seal.HEADER_BYTES, deadline);
    int length = ByteBuffer.wrap(frame).getInt(1);
    if (frame[0] < 0 || frame[0] > MAX_END_FLAG || length <= 0) {
      throw Failures.protocol(transport.peerAddress(), "does not speak CEDAR");
    }
    if (length > Limits.FRAME_BYTES) {
      throw Failures.limit(transport.peerAddress(), "bytes in a frame", Limits.FRAME_BYTES);
    }
    messageBytes += length;
    if (messageBytes > messageLimit) {
      throw Failures.limit(transport.peerAddress(), "bytes in a message", messageLimit);
    }
    byte[] opened = seal.open(receive(frame, seal.macBytes() + length, deadline));
    if (opened == null) {
      throw Failures.protocol(
          transport.peerAddress(), "sent a frame that fails its integrity check");
    }
    payload = opened;
    position = 0;
    inMessage = true;
    lastFrame = frame[0] != 0;
  }

  /** {@code head}, followed by the connection's next {@code count} bytes. */
  private byte[] receive(byte[] head, int count, Deadline deadline) {
    int total = head.length + count;
    byte[] bytes = head;
    for (int done = head.length; done < total; ) {
      if (done == bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.min(total, Math.max(STEP_BYTES, 2 * done)));
      }
      done += receiveSome(bytes, done, deadline);
    }
    return bytes;
  }

  /** Small parts come through the buffer, which saves system calls. Large ones skip that copy. */
  private int receiveSome(byte[] into, int offset, Deadline deadline) {
    int room = into.length - offset;
    if (bufferStart == bufferEnd) {
      if (room >= buffer.length) {
        return fill(into, offset, deadline);
      }
      bufferEnd = fill(buffer, 0, deadline);
      bufferStart = 0;
    }
    int part = Math.min(room, bufferEnd - bufferStart);
    System.arraycopy(buffer, bufferStart, into, offset, part);
    bufferStart += part;
    return part;
  }

  private int fill(byte[] into, int offset, Deadline deadline) {
    int count = transport.read(into, offset, Math.min(STEP_BYTES, into.length - offset), deadline);
    if (count < 0) {
      throw Failures.hungUp(transport.peerAddress());
    }
    bytesReceived += count;
    return count;
  }
}
