package org.condorcod.internal.wire;

import java.io.Closeable;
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
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** Opens TCP connections, and closes those that are still open when it is closed. Thread-safe. */
public final class Dialler implements AutoCloseable {
  private static final Log LOG = Log.of(Dialler.class);
  private static final int FIRST_SWEEP = 64;

  private final Routes routes;
  private final Set<NetworkChannel> sockets = new HashSet<>();
  private int nextSweep = FIRST_SWEEP;
  private volatile boolean closed;

  /** A dialler with no connection yet. */
  public Dialler(Routes routes) {
    this.routes = routes;
  }

  /** Connects to an endpoint of the address, and asks for the daemon if the port is shared. */
  public Channel dial(DaemonAddress to, Deadline deadline) {
    List<String> failures = new ArrayList<>();
    List<InetSocketAddress> resolved = new ArrayList<>();
    for (InetSocketAddress endpoint : to.endpoints()) {
      try {
        resolved.addAll(Resolver.resolve(endpoint, deadline, this));
      } catch (IOException e) {
        failures.add(e.getMessage());
      }
    }
    List<InetSocketAddress> candidates = routes.choose(resolved, failures);
    SocketChannel socket =
        candidates.size() == 1
            ? connect(candidates.get(0), deadline, failures)
            : new ConnectRace(this, candidates, failures).run(deadline);
    if (socket == null) {
      checkRunning();
      throw new CodException(
          Reason.UNREACHABLE,
          "Cannot connect to "
              + Failures.name(to)
              + " ("
              + String.join("; ", failures)
              + "). Check that the daemon is running, that the address is its current one, and that"
              + " no firewall is in the way.");
    }
    Channel channel = new Channel(new SocketTransport(socket, Failures.machineOf(to)), deadline);
    LOG.debug(() -> "Connected to " + Failures.name(channel.peerAddress()) + " for " + to);
    SharedPort.askFor(to, channel);
    return channel;
  }

  /** The usual case, which needs no selector. */
  private @Nullable SocketChannel connect(
      InetSocketAddress endpoint, Deadline deadline, List<String> failures) {
    SocketChannel socket = null;
    try {
      socket = track(SocketChannel.open());
      socket.socket().connect(endpoint, deadline.timeoutMillis());
      return socket;
    } catch (IOException | UnsupportedAddressTypeException e) {
      failures.add(whyNot(endpoint, e));
      closeQuietly(socket);
      return null;
    }
  }

  static String whyNot(InetSocketAddress endpoint, Exception e) {
    String why =
        e instanceof SocketTimeoutException
            ? "no answer in time"
            : e instanceof IOException ? e.getMessage() : "this machine has no IPv6";
    return Failures.name(endpoint) + ": " + why;
  }

  /** Makes {@link #close} close that socket too, which ends any wait on it. */
  public synchronized <T extends NetworkChannel> T track(T socket) {
    if (closed) {
      closeQuietly(socket);
      throw Interrupts.cancelled();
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
      throw Interrupts.cancelled();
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

  static void closeQuietly(@Nullable Closeable socket) {
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException e) {
      LOG.debug(() -> "Closing a socket failed: " + e.getMessage());
    }
  }
}
