package org.condorcod.stress;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.condorcod.Target;
import org.condorcod.id.DaemonAddress;
import org.condorcod.stress.NetworkFault.Way;

/**
 * Stands on loopback in front of a startd's shared port, and carries frames until one goes wrong. A
 * connection that turns to SSH has no frames from then on, and meets the faults of {@link #ssh}.
 */
final class Relay implements AutoCloseable {
  static final int HEADER_BYTES = 5;
  private static final long DRIP_MILLIS = 100;

  private final DaemonAddress startd;
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> struck = new CompletableFuture<>();
  private final CountDownLatch delayOver = new CountDownLatch(1);
  private final Map<Way, Integer> frames = new ConcurrentHashMap<>();
  private final SshSessions ssh = new SshSessions(() -> struck.complete(null));
  private volatile NetworkFault fault;
  private volatile boolean silent;
  private volatile boolean bytewise;
  private volatile int oneCutIn;
  private volatile int lastConnection = Integer.MAX_VALUE;
  private volatile Runnable onDeath = () -> {};
  private final AtomicInteger connections = new AtomicInteger();
  private final AtomicInteger cuts = new AtomicInteger();

  Relay(String startd) {
    this.startd = DaemonAddress.parse(startd);
    try {
      listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    threads.execute(this::accept);
  }

  Target target() {
    DaemonAddress port = DaemonAddress.parse("127.0.0.1:" + listener.getLocalPort());
    return Target.address(port.withSharedPortId(startd.sharedPortId().orElseThrow()));
  }

  /** Starts to count frames anew, with this in store for one of them; null for none. */
  void arm(NetworkFault next) {
    frames.clear();
    fault = next;
  }

  /**
   * Sends each byte in a packet of its own, but for a connection's first frame. The shared port
   * peeks at that without waiting for it, and would misroute the connection (daemon_command.cpp).
   */
  void bytewise() {
    bytewise = true;
  }

  /** Picks one of so many connections at random, and cuts it inside one of its first frames. */
  void cutAtRandom(int connections) {
    oneCutIn = connections;
  }

  /**
   * Carries that many connections. At the next it hangs up on all, for good, and runs the action.
   */
  void dieAfter(int count, Runnable action) {
    onDeath = action;
    lastConnection = count;
  }

  /** From now on nothing gets through, not even a hang-up, as when a cable is pulled. */
  void fallSilent() {
    silent = true;
  }

  SshSessions ssh() {
    return ssh;
  }

  int connections() {
    return connections.get();
  }

  int randomCuts() {
    return cuts.get();
  }

  void endDelay() {
    delayOver.countDown();
  }

  int frames(Way way) {
    return frames.getOrDefault(way, 0);
  }

  CompletableFuture<Void> struck() {
    return struck;
  }

  private void accept() {
    try {
      while (true) {
        Socket client = tracked(listener.accept());
        if (connections.incrementAndGet() > lastConnection) {
          quietly(listener);
          sockets.forEach(Relay::quietly);
          onDeath.run();
          return;
        }
        if (silent) {
          continue;
        }
        var link =
            new Link(client, tracked(new Socket(InetAddress.getLoopbackAddress(), startd.port())));
        threads.execute(() -> link.carry(Way.TO_STARTD));
        threads.execute(() -> link.carry(Way.TO_CLIENT));
      }
    } catch (IOException closed) {
      // The relay has been closed.
    }
  }

  private Socket tracked(Socket socket) throws IOException {
    sockets.add(socket);
    socket.setTcpNoDelay(true);
    return socket;
  }

  @Override
  public void close() {
    quietly(listener);
    sockets.forEach(Relay::quietly);
    threads.shutdownNow();
  }

  private static void quietly(AutoCloseable socket) {
    try {
      socket.close();
    } catch (Exception ignored) {
      // It is closed all the same.
    }
  }

  private final class Link {
    private final Socket client;
    private final Socket daemon;
    private final AtomicInteger framesBeforeCut = new AtomicInteger(-1);
    private volatile boolean opened;
    private volatile boolean stalled;
    private SshSessions.Session session;

    Link(Socket client, Socket daemon) {
      this.client = client;
      this.daemon = daemon;
      var random = ThreadLocalRandom.current();
      int oneIn = oneCutIn;
      if (oneIn > 0 && random.nextInt(oneIn) == 0) {
        framesBeforeCut.set(random.nextInt(10));
      }
    }

    void carry(Way way) {
      Socket from = way == Way.TO_STARTD ? client : daemon;
      Socket to = way == Way.TO_STARTD ? daemon : client;
      try {
        var in = new DataInputStream(new BufferedInputStream(from.getInputStream()));
        while (carries()) {
          if (nextByte(in) == SshSessions.FIRST_BYTE) {
            carrySsh(in, way, to.getOutputStream());
          } else if (!silent) {
            pass(readFrame(in), way, to.getOutputStream());
          }
        }
      } catch (IOException | InterruptedException ended) {
        if (carries()) {
          passOnTheEnd(to);
        }
      }
    }

    private boolean carries() {
      return !stalled && !silent;
    }

    private static int nextByte(InputStream in) throws IOException {
      in.mark(1);
      int next = in.read();
      in.reset();
      return next;
    }

    private synchronized SshSessions.Session session() {
      if (session == null) {
        session = ssh.open();
      }
      return session;
    }

    private void carrySsh(InputStream in, Way way, OutputStream out)
        throws IOException, InterruptedException {
      byte[] bytes = new byte[65_536];
      for (int count = in.read(bytes); carries(); count = in.read(bytes)) {
        if (count < 0) {
          throw new EOFException();
        }
        NetworkFault.Kind end = session().pass(bytes, count, way, out);
        if (end != null) {
          stalled = true;
          daemon.close();
          if (end == NetworkFault.Kind.CUT) {
            client.close();
          }
          return;
        }
      }
    }

    private static byte[] readFrame(DataInputStream in) throws IOException {
      byte[] header = new byte[HEADER_BYTES];
      in.readFully(header);
      int length = ByteBuffer.wrap(header).getInt(1);
      byte[] frame = Arrays.copyOf(header, HEADER_BYTES + length);
      in.readFully(frame, HEADER_BYTES, length);
      return frame;
    }

    private void pass(byte[] frame, Way way, OutputStream out)
        throws IOException, InterruptedException {
      int number = frames.merge(way, 1, Integer::sum) - 1;
      NetworkFault due = fault;
      if (framesBeforeCut.getAndDecrement() == 0 && oneCutIn > 0) {
        cuts.incrementAndGet();
        due = new NetworkFault(NetworkFault.Kind.CUT, way, number, NetworkFault.Place.IN_BODY);
      }
      if (due == null || due.way() != way || due.frame() != number) {
        write(out, frame, bytewise && opened ? 1 : frame.length);
        opened = true;
        return;
      }
      int at = due.place().in(frame.length);
      stalled = true;
      out.write(frame, 0, at);
      struck.complete(null);
      switch (due.kind()) {
        case CUT -> List.of(daemon, client).forEach(Relay::quietly);
        case STALL -> daemon.close();
        case DRIP -> {
          daemon.close();
          for (; at < frame.length - 1; at++) {
            Thread.sleep(DRIP_MILLIS);
            out.write(frame[at]);
          }
        }
        case DELAY -> {
          delayOver.await();
          out.write(frame, at, frame.length - at);
        }
      }
    }

    private void write(OutputStream out, byte[] frame, int step) throws IOException {
      for (int at = 0; at < frame.length && !stalled; at += step) {
        out.write(frame, at, step);
      }
    }

    private static void passOnTheEnd(Socket to) {
      try {
        to.shutdownOutput();
      } catch (IOException closed) {
        // That end has gone too.
      }
    }
  }
}
