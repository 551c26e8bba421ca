package org.condorcod.internal.wire;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;

/**
 * A TCP connection. The socket view of a blocking {@link SocketChannel} is the one way in Java 17
 * to read with a timeout, and yield to an interrupt, without a selector or a second thread.
 */
public final class SocketTransport implements Transport {
  /** A selector does not notice that another thread closed its channel, so we check this often. */
  private static final int CLOSE_CHECK_MILLIS = 100;

  private final SocketChannel socket;
  private final InputStream input;
  private final InetSocketAddress peer;

  /** Takes over a connected socket, and closes it if it turns out to be broken. */
  public SocketTransport(SocketChannel socket) {
    this(socket, Optional.empty());
  }

  /**
   * @param machine what messages are to call the peer
   */
  SocketTransport(SocketChannel socket, Optional<String> machine) {
    this.socket = socket;
    this.peer = named((InetSocketAddress) socket.socket().getRemoteSocketAddress(), machine);
    try {
      socket.configureBlocking(true);
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
      this.input = socket.socket().getInputStream();
    } catch (IOException e) {
      CodException failure = failure(e);
      close();
      throw failure;
    }
  }

  private static InetSocketAddress named(InetSocketAddress peer, Optional<String> machine) {
    try {
      return machine.isEmpty()
          ? peer
          : new InetSocketAddress(
              InetAddress.getByAddress(machine.get(), peer.getAddress().getAddress()),
              peer.getPort());
    } catch (UnknownHostException e) {
      throw new AssertionError("An address has a valid length", e);
    }
  }

  SocketChannel socket() {
    return socket;
  }

  @Override
  public int read(byte[] into, int offset, int length, Deadline deadline) {
    while (!deadline.expired()) {
      int count = readWithin(into, offset, length, deadline.timeoutMillis());
      if (count != 0) {
        return count;
      }
    }
    throw Failures.timeout(peer);
  }

  @Override
  public int poll(byte[] into, int offset, int length, Duration time) {
    return readWithin(into, offset, length, Deadline.after(time).timeoutMillis());
  }

  private int readWithin(byte[] into, int offset, int length, int millis) {
    try {
      socket.socket().setSoTimeout(millis);
      return input.read(into, offset, length);
    } catch (SocketTimeoutException e) {
      return 0;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void write(byte[] bytes, int length, Deadline deadline) {
    ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length);
    try {
      // A blocking write has no timeout.
      socket.configureBlocking(false);
      socket.write(rest);
      if (rest.hasRemaining()) {
        writeAsPeerReads(rest, deadline);
      }
      socket.configureBlocking(true);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void writeAsPeerReads(ByteBuffer rest, Deadline deadline) throws IOException {
    try (Selector selector = Selector.open()) {
      socket.register(selector, SelectionKey.OP_WRITE);
      while (rest.hasRemaining()) {
        if (Thread.currentThread().isInterrupted()) {
          throw Interrupts.cancelled();
        }
        if (deadline.expired()) {
          throw Failures.timeout(peer);
        }
        selector.select(Math.min(CLOSE_CHECK_MILLIS, deadline.timeoutMillis()));
        selector.selectedKeys().clear();
        socket.write(rest);
      }
    }
  }

  private CodException failure(IOException e) {
    if (!socket.isOpen()) {
      return Interrupts.cancelled();
    }
    return new CodException(
        Reason.CONNECTION_LOST,
        "The connection to " + Failures.name(peer) + " broke (" + e.getMessage() + ").",
        e);
  }

  @Override
  public InetSocketAddress peerAddress() {
    return peer;
  }

  @Override
  public InetSocketAddress localAddress() {
    return (InetSocketAddress) socket.socket().getLocalSocketAddress();
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException ignored) {
      // The descriptor is released anyway.
    }
  }
}
