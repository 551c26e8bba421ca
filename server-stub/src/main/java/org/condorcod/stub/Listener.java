package org.condorcod.stub;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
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
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Log;
import org.condorcod.stub.internal.StubLimits;

/** A port on loopback, and a thread for each connection to it. */
final class Listener implements AutoCloseable {
  static final String HOST = "127.0.0.1";

  private static final Log LOG = Log.of(Listener.class);
  private static final int TICK_MILLIS = 250;

  private final ServerSocketChannel server;
  private final Set<SocketChannel> open = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), this::newThread);

  Listener(int port) {
    try {
      server = ServerSocketChannel.open(StandardProtocolFamily.INET);
    } catch (IOException e) {
      throw cannotListen(port, e);
    }
    try {
      server.bind(
          new InetSocketAddress(InetAddress.getAllByName(HOST)[0], port), StubLimits.CONNECTIONS);
      server.socket().setSoTimeout(TICK_MILLIS);
    } catch (IOException e) {
      close();
      throw cannotListen(port, e);
    }
  }

  int port() {
    return server.socket().getLocalPort();
  }

  /** Hands each connection to {@code serve}, and runs {@code tick} a few times a second. */
  void start(Consumer<SocketChannel> serve, Runnable tick) {
    threads.execute(
        () -> {
          while (server.isOpen()) {
            tick.run();
            acceptOne(serve);
          }
        });
  }

  private void acceptOne(Consumer<SocketChannel> serve) {
    SocketChannel socket;
    try {
      socket = server.socket().accept().getChannel();
    } catch (SocketTimeoutException e) {
      return;
    } catch (IOException e) {
      // Closed; or out of descriptors, which trying again at once would not mend.
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS));
      return;
    }
    open.add(socket);
    if (open.size() > StubLimits.CONNECTIONS) {
      LOG.debug(() -> "hanging up: " + StubLimits.CONNECTIONS + " connections are open");
      hangUp(socket);
      return;
    }
    try {
      threads.execute(
          () -> {
            try {
              serve.accept(socket);
            } finally {
              hangUp(socket);
            }
          });
    } catch (RejectedExecutionException closed) {
      hangUp(socket);
    }
  }

  void hangUpAll() {
    List.copyOf(open).forEach(this::hangUp); // and not the clients that come straight back
  }

  private void hangUp(SocketChannel socket) {
    open.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug(() -> "closing a connection: " + e);
    }
  }

  @Override
  public void close() {
    try {
      server.close();
    } catch (IOException e) {
      LOG.debug(() -> "closing the port: " + e);
    }
    threads.shutdownNow();
    hangUpAll();
    try {
      // The port is free only when the thread that waited on it has noticed.
      if (!threads.awaitTermination(10, TimeUnit.SECONDS)) {
        LOG.warn("A thread of the stub startd has not ended.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Thread newThread(Runnable task) {
    Thread thread = new Thread(task, "stub-startd-" + port());
    thread.setDaemon(true);
    return thread;
  }

  private static CodException cannotListen(int port, IOException cause) {
    return new CodException(
        Reason.INVALID_ARGUMENT,
        "The stub cannot listen on %s:%s (%s). Choose another port, or 0 for any."
            .formatted(HOST, port, cause.getMessage()),
        cause);
  }
}
