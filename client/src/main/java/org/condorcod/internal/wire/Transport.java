package org.condorcod.internal.wire;

import java.net.InetSocketAddress;
import java.time.Duration;
import org.condorcod.internal.concurrent.Deadline;

/**
 * The bytes under a {@link Channel}. Failures are {@code CodException}s with the reason {@code
 * TIMEOUT}, {@code CONNECTION_LOST} or {@code CANCELLED}.
 */
public interface Transport extends AutoCloseable {
  /** Waits for at least one byte, and returns how many were read; -1 if the peer has hung up. */
  int read(byte[] into, int offset, int length, Deadline deadline);

  /** As {@link #read}, but returns 0 where nothing comes in that time. */
  int poll(byte[] into, int offset, int length, Duration time);

  /** Sends the first {@code length} bytes, in one piece where the network allows. */
  void write(byte[] bytes, int length, Deadline deadline);

  /** The other end of the TCP connection. */
  InetSocketAddress peerAddress();

  /** Our end of the TCP connection. */
  InetSocketAddress localAddress();

  /** Hangs up. Any thread may call it; a call that is waiting then ends with {@code CANCELLED}. */
  @Override
  void close();
}
