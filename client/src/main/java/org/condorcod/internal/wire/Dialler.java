package org.condorcod.internal.wire;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.text.Log;

/** Opens TCP connections, and closes those that are still open when it is closed. Thread-safe. */
public final class Dialler implements AutoCloseable {
  private static final Log LOG = Log.of(Dialler.class);
  private static final int FIRST_SWEEP = 64;

  private final Set<NetworkChannel> sockets = new HashSet<>();
  private int nextSweep = FIRST_SWEEP;
  private volatile boolean closed;

  /** A dialler with no connection yet. */
  public Dialler() {}

  /**
   * Connects to the first of the endpoints that answers, and asks for the daemon if the port is
   * shared. The time left is split among the endpoints, so a dead one does not use it all.
   */
  public Channel dial(DaemonAddress to, List<InetSocketAddress> endpoints, Deadline deadline) {
    List<String> failures = new ArrayList<>();
    List<InetSocketAddress> candidates = new ArrayList<>();
    for (InetSocketAddress endpoint : endpoints) {
      try {
        candidates.addAll(Resolver.resolve(endpoint, deadline, this));
      } catch (IOException e) {
        failures.add(e.getMessage());
      }
    }
    for (int i = 0; i < candidates.size(); i++) {
      InetSocketAddress candidate = candidates.get(i);
      Deadline share = deadline.atMost(deadline.remaining().dividedBy(candidates.size() - i));
      try {
        Channel channel = new Channel(connect(candidate, share), deadline);
        LOG.debug(() -> "Connected to " + Failures.name(candidate) + " for " + to);
        SharedPort.askFor(to, channel);
        return channel;
      } catch (IOException e) {
        checkRunning();
        String why = e instanceof SocketTimeoutException ? "no answer in time" : e.getMessage();
        failures.add(Failures.name(candidate) + ": " + why);
      }
    }
    throw new CodException(
        Reason.UNREACHABLE,
        "Cannot connect to "
            + to
            + " ("
            + String.join("; ", failures)
            + "). Check that the daemon is running, that the address is its current one, and that"
            + " no firewall is in the way.");
  }

  private SocketChannel connect(InetSocketAddress endpoint, Deadline deadline) throws IOException {
    SocketChannel socket = track(SocketChannel.open());
    try {
      socket.socket().connect(endpoint, deadline.timeoutMillis());
      return socket;
    } catch (UnsupportedAddressTypeException e) {
      socket.close();
      throw new IOException("this machine has no IPv6", e);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** Has {@link #close} close that socket too, which ends any wait on it. */
  public synchronized <T extends NetworkChannel> T track(T socket) {
    if (closed) {
      closeQuietly(socket);
      throw Failures.cancelled();
    }
    if (sockets.size() >= nextSweep) {
      sockets.removeIf(known -> !known.isOpen());
      nextSweep = FIRST_SWEEP + 2 * sockets.size();
    }
    sockets.add(socket);
    return socket;
  }

  /** Fails with {@code CANCELLED} if the thread is interrupted or the dialler closed. */
  public void checkRunning() {
    if (closed || Thread.currentThread().isInterrupted()) {
      throw Failures.cancelled();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (NetworkChannel socket : sockets) {
      closeQuietly(socket);
    }
    sockets.clear();
  }

  private static void closeQuietly(NetworkChannel socket) {
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug(() -> "Closing a socket failed: " + e.getMessage());
    }
  }
}
