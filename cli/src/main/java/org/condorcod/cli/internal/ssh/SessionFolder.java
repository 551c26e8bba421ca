package org.condorcod.cli.internal.ssh;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.condorcod.SshConnection;
import org.condorcod.cli.internal.io.PrivateFile;

/**
 * A private temporary folder with what ssh needs for one session: its key, the host's key, and a
 * Unix socket that leads to the job's sshd.
 */
final class SessionFolder implements AutoCloseable {
  static final String PREFIX = "condor_cod-ssh-";
  static final String HOST = "execute-machine";
  static final String KEY = "key";
  static final String KNOWN_HOSTS = "known_hosts";
  static final String SOCKET = "socket";

  private final Path path;
  private final ServerSocketChannel listener;

  private SessionFolder(Path path) throws IOException {
    this.path = path;
    listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
  }

  static SessionFolder create(SshConnection connection) throws IOException {
    var folder = new SessionFolder(Files.createTempDirectory(PREFIX).toAbsolutePath());
    try {
      folder.write(KEY, connection.privateKey());
      folder.write(KNOWN_HOSTS, HOST + " " + connection.hostKey().strip() + "\n");
      folder.listener.bind(UnixDomainSocketAddress.of(folder.path.resolve(SOCKET)));
    } catch (IOException | RuntimeException e) {
      folder.close();
      throw e;
    }
    var thread = new Thread(() -> folder.serve(connection), "condor_cod-ssh");
    thread.setDaemon(true);
    thread.start();
    return folder;
  }

  Path path() {
    return path;
  }

  private void write(String name, String text) {
    try (PrivateFile file = PrivateFile.prepare(path.resolve(name))) {
      file.commit(text);
    }
  }

  private void serve(SshConnection connection) {
    try (SocketChannel proxy = listener.accept()) {
      Pump.start(Pump.reading(proxy), connection.output(), proxy);
      Pump.copy(connection.input(), Channels.newOutputStream(proxy), proxy);
    } catch (IOException closed) {
      // ssh has ended before it connected.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    delete(path);
  }

  static void delete(Path folder) throws IOException {
    for (String name : List.of(KEY, KNOWN_HOSTS, SOCKET)) {
      Files.deleteIfExists(folder.resolve(name));
    }
    Files.deleteIfExists(folder);
  }
}
