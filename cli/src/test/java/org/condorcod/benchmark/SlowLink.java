package org.condorcod.benchmark;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A relay on loopback that delays every byte by half a round trip. The kernel accepts a connection
 * at once, so the round trip of TCP's handshake is charged by holding the first bytes back for it.
 * Bandwidth is not limited, and nothing is lost.
 */
final class SlowLink implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener = new ServerSocket(0, 1024, LOOPBACK);
  private final ExecutorService readers = Executors.newCachedThreadPool();
  private final AtomicInteger connections = new AtomicInteger();
  private final int target;
  private final long oneWay;

  SlowLink(int targetPort, Duration roundTrip) throws IOException {
    target = targetPort;
    oneWay = roundTrip.toNanos() / 2;
    readers.execute(quietly(this::accept));
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Returns the number of connections since the last call. */
  int takeConnections() {
    return connections.getAndSet(0);
  }

  private void accept() throws IOException {
    while (true) {
      Socket near = listener.accept();
      connections.incrementAndGet();
      readers.execute(quietly(() -> connect(near)));
    }
  }

  private void connect(Socket near) throws IOException, InterruptedException {
    TimeUnit.NANOSECONDS.sleep(2 * oneWay);
    try (near;
        Socket far = new Socket(LOOPBACK, target)) {
      Thread back = new Thread(quietly(() -> relay(far, near)));
      back.start();
      relay(near, far);
      back.join();
    }
  }

  /** Returns once all that was read, and then its end, has been delivered. */
  private void relay(Socket from, Socket to) throws IOException, InterruptedException {
    to.setTcpNoDelay(true);
    ScheduledExecutorService line = Executors.newSingleThreadScheduledExecutor();
    try {
      InputStream in = from.getInputStream();
      byte[] buffer = new byte[65_536];
      for (int length; (length = in.read(buffer)) > 0; ) {
        byte[] bytes = Arrays.copyOf(buffer, length);
        later(line, () -> to.getOutputStream().write(bytes));
      }
    } finally {
      later(line, to::shutdownOutput);
      line.shutdown();
      line.awaitTermination(1, TimeUnit.MINUTES);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A step cannot fail but by a closed socket.
  private void later(ScheduledExecutorService line, Step step) {
    line.schedule(quietly(step), oneWay, TimeUnit.NANOSECONDS);
  }

  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  private static Runnable quietly(Step step) {
    return () -> {
      try {
        step.run();
      } catch (IOException | InterruptedException closed) {
        // One end has gone, which is how every connection ends. The clients report real failures.
      }
    };
  }

  @Override
  public void close() throws IOException {
    listener.close();
    readers.shutdownNow();
  }
}
