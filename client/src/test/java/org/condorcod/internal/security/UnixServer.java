package org.condorcod.internal.security;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** A server on a Unix socket that the test plays, for one client at a time. */
final class UnixServer implements AutoCloseable {
  /** Answers one request. */
  interface Script {
    void answer(DataInputStream in, DataOutputStream out) throws IOException;
  }

  final Path path;
  private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);

  UnixServer(Path path, Script script) throws IOException {
    this.path = path;
    server.bind(UnixDomainSocketAddress.of(path));
    new Thread(() -> serve(script)).start();
  }

  private void serve(Script script) {
    while (server.isOpen()) {
      try (SocketChannel client = server.accept()) {
        var in = new DataInputStream(Channels.newInputStream(client));
        var out = new DataOutputStream(Channels.newOutputStream(client));
        while (true) {
          script.answer(in, out);
        }
      } catch (IOException ignored) {
        // The client has hung up, or the server is closed.
      }
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
