package org.condorcod.stub;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.condorcod.internal.text.Log;
import org.condorcod.stub.internal.StubLimits;

/** Ports on loopback: one thread that accepts on all of them, and one for each connection. */
final class Listener implements AutoCloseable {
  static final String HOST = "127.0.0.1";

  private static final Log LOG = Log.of(Listener.class);
  private static final int TICK_MILLIS = 250;

  /** An open port, and the action that closes it. */
  record Port(int number, Runnable close) {}

  private record Service(ServerSocketChannel server, Consumer<SocketChannel> serve) {}

  private final Selector selector = Selector.open();
  private final Set<ServerSocketChannel> servers = ConcurrentHashMap.newKeySet();
  private final Set<SocketChannel> connections = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), this::newThread);

  private volatile String threadName = "";

  Listener() throws IOException {}

  /** Opens that port, or any free one for 0, and hands each connection to {@code serve}. */
  Port open(int port, Consumer<SocketChannel> serve) throws IOException {
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.INET);
    servers.add(server);
    try {
      server.bind(
          new InetSocketAddress(InetAddress.getAllByName(HOST)[0], port), StubLimits.CONNECTIONS);
      server.configureBlocking(false);
      server.register(selector, SelectionKey.OP_ACCEPT, new Service(server, serve));
    } catch (IOException | ClosedSelectorException e) {
      closePort(server);
      throw new IOException(e.getMessage(), e);
    }
    selector.wakeup();
    return new Port(server.socket().getLocalPort(), () -> closePort(server));
  }

  /** Starts to accept connections, and runs {@code tick} at least a few times a second. */
  void start(String threadName, Runnable tick) {
    this.threadName = threadName;
    threads.execute(
        () -> {
          try {
            while (!Thread.currentThread().isInterrupted()) {
              tick.run();
              selector.select(key -> accept((Service) key.attachment()), TICK_MILLIS);
            }
          } catch (IOException | ClosedSelectorException e) {
            LOG.debug(() -> "no longer listening: " + e);
          }
        });
  }

  private void accept(Service service) {
    SocketChannel socket;
    try {
      socket = service.server().accept();
    } catch (IOException e) {
      if (service.server().isOpen()) {
        // There are no file descriptors left, so it is no use to try again at once.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS));
      }
      return;
    }
    if (socket == null) {
      return;
    }
    connections.add(socket);
    if (connections.size() > StubLimits.CONNECTIONS) {
      LOG.debug(() -> "hanging up: " + StubLimits.CONNECTIONS + " connections are open");
      hangUp(socket);
      return;
    }
    try {
      threads.execute(
          () -> {
            try {
              service.serve().accept(socket);
            } finally {
              hangUp(socket);
            }
          });
    } catch (RejectedExecutionException closed) {
      hangUp(socket);
    }
  }

  /** Closes the connections that are open now, and not those of clients that come straight back. */
  void hangUpAll() {
    List.copyOf(connections).forEach(this::hangUp);
  }

  private void hangUp(SocketChannel socket) {
    connections.remove(socket);
    closeQuietly(socket);
  }

  private void closePort(ServerSocketChannel server) {
    servers.remove(server);
    closeQuietly(server);
    selector.wakeup(); // The port is free only when the selector has noticed.
  }

  @Override
  public void close() {
    threads.shutdownNow();
    servers.forEach(this::closePort);
    closeQuietly(selector);
    hangUpAll();
    try {
      if (!threads.awaitTermination(10, TimeUnit.SECONDS)) {
        LOG.warn("A thread of the stub startd has not ended.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void closeQuietly(Closeable resource) {
    try {
      resource.close();
    } catch (IOException e) {
      LOG.debug(() -> "cannot close " + resource + ": " + e);
    }
  }

  private Thread newThread(Runnable task) {
    Thread thread = new Thread(task, threadName);
    thread.setDaemon(true);
    return thread;
  }
}
