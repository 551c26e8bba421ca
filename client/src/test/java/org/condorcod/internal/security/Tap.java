package org.condorcod.internal.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import org.condorcod.id.DaemonAddress;

/**
 * A relay in front of a daemon on loopback. It notes the frames that clients send, and can alter
 * those that the daemon sends. Frames are Latin-1 text here, and must have no MAC.
 */
final class Tap implements AutoCloseable {
  private final ServerSocket server;
  private final DaemonAddress daemon;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<String> sent = new CopyOnWriteArrayList<>();
  private volatile UnaryOperator<String> alteration = UnaryOperator.identity();

  Tap(String daemon) throws IOException {
    this.daemon = DaemonAddress.parse(daemon);
    server = new ServerSocket(0, 500, InetAddress.getLoopbackAddress());
    threads.execute(this::accept);
  }

  DaemonAddress address() {
    return DaemonAddress.parse("127.0.0.1:" + server.getLocalPort())
        .withSharedPortId(daemon.sharedPortId().orElseThrow());
  }

  /** From now on the daemon's payloads pass through this; null hangs up instead. */
  void alter(UnaryOperator<String> alteration) {
    this.alteration = alteration;
  }

  /** How many of the clients' frames have held that text. */
  long count(String text) {
    return sent.stream().filter(payload -> payload.contains(text)).count();
  }

  long handshakes() {
    return count("NewSession");
  }

  private void accept() {
    try {
      while (true) {
        Socket client = server.accept();
        Socket upstream = new Socket(InetAddress.getLoopbackAddress(), daemon.port());
        sockets.addAll(List.of(client, upstream));
        threads.execute(() -> pump(client, upstream, this::note));
        threads.execute(() -> pump(upstream, client, payload -> alteration.apply(payload)));
      }
    } catch (IOException e) {
      if (!server.isClosed()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private String note(String payload) {
    sent.add(payload);
    return payload;
  }

  private static void pump(Socket from, Socket to, UnaryOperator<String> change) {
    try (to) {
      to.setTcpNoDelay(true);
      DataInputStream in = new DataInputStream(from.getInputStream());
      while (true) {
        byte last = in.readByte();
        String payload = change.apply(new String(in.readNBytes(in.readInt()), ISO_8859_1));
        if (payload == null) {
          return;
        }
        ByteBuffer frame = ByteBuffer.allocate(5 + payload.length());
        frame.put(last).putInt(payload.length()).put(payload.getBytes(ISO_8859_1));
        to.getOutputStream().write(frame.array());
      }
    } catch (IOException ignored) {
      // One side has hung up, and now the other sees that.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }
}
