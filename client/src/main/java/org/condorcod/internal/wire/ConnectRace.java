package org.condorcod.internal.wire;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.condorcod.internal.concurrent.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Connects to whichever of a daemon's endpoints answers first. Each has a head start on the next,
 * as in RFC 8305, so the preferred one wins if it is alive and costs little if it is dead.
 */
final class ConnectRace {
  private static final Duration HEAD_START = Duration.ofMillis(250);
  private static final int CLOSE_CHECK_MILLIS = 50;

  private final Dialler dialler;
  private final Deque<InetSocketAddress> waiting;
  private final Map<SocketChannel, InetSocketAddress> running = new LinkedHashMap<>();
  private final List<String> failures;
  private Deadline nextStart = Deadline.after(Duration.ZERO);

  /** Each endpoint that fails adds its reason to {@code failures}. */
  ConnectRace(Dialler dialler, List<InetSocketAddress> endpoints, List<String> failures) {
    this.dialler = dialler;
    this.waiting = new ArrayDeque<>(endpoints);
    this.failures = failures;
  }

  /** The winner; null if there is none in time. */
  @Nullable SocketChannel run(Deadline deadline) {
    try (Selector selector = Selector.open()) {
      while (!deadline.expired() && !(waiting.isEmpty() && running.isEmpty())) {
        dialler.checkRunning();
        SocketChannel winner =
            !waiting.isEmpty() && nextStart.expired()
                ? start(waiting.remove(), selector, deadline)
                : await(selector, deadline);
        if (winner != null) {
          running.remove(winner);
          return winner;
        }
      }
      for (InetSocketAddress endpoint : running.values()) {
        failures.add(Dialler.whyNot(endpoint, new SocketTimeoutException()));
      }
      return null;
    } catch (IOException e) {
      failures.add(e.getMessage());
      return null;
    } finally {
      for (SocketChannel loser : running.keySet()) {
        Dialler.closeQuietly(loser);
      }
    }
  }

  /** Returns the socket if it is connected at once. */
  private @Nullable SocketChannel start(
      InetSocketAddress endpoint, Selector selector, Deadline deadline) throws IOException {
    SocketChannel socket = dialler.track(SocketChannel.open());
    running.put(socket, endpoint);
    nextStart = deadline.half().atMost(HEAD_START);
    try {
      socket.configureBlocking(false).register(selector, SelectionKey.OP_CONNECT);
      return socket.connect(endpoint) ? socket : null;
    } catch (IOException | UnsupportedAddressTypeException e) {
      drop(socket, Dialler.whyNot(endpoint, e));
      return null;
    }
  }

  private @Nullable SocketChannel await(Selector selector, Deadline deadline) throws IOException {
    int millis = (waiting.isEmpty() ? deadline : nextStart).timeoutMillis();
    selector.select(Math.min(millis, CLOSE_CHECK_MILLIS));
    selector.selectedKeys().clear();
    for (Map.Entry<SocketChannel, InetSocketAddress> runner : running.entrySet()) {
      try {
        if (runner.getKey().finishConnect()) {
          return runner.getKey();
        }
      } catch (IOException e) {
        drop(runner.getKey(), Dialler.whyNot(runner.getValue(), e));
        break;
      }
    }
    return null;
  }

  private void drop(SocketChannel socket, String failure) {
    failures.add(failure);
    running.remove(socket);
    nextStart = Deadline.after(Duration.ZERO);
    Dialler.closeQuietly(socket);
  }
}
