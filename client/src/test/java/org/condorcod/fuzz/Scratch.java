package org.condorcod.fuzz;

import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.condorcod.internal.config.Config;

/** A temporary folder, from which a parser can read the fuzzer's input as a file or a socket. */
public final class Scratch implements AutoCloseable {
  private final Path folder = Files.createTempDirectory("fuzz");
  private final List<ServerSocketChannel> servers = new ArrayList<>();

  public Scratch() throws IOException {}

  /** A configuration with these environment variables, and none of this machine's files. */
  public static Config config(Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(variables);
    environment.putAll(Map.of("CONDOR_CONFIG", "ONLY_ENV", "HOME", "/nonexistent"));
    return Config.load(environment, Map.of());
  }

  public Path folder() {
    return folder;
  }

  /** The path of a new file with these bytes. */
  public String file(byte[] bytes) throws IOException {
    return Files.write(Files.createTempFile(folder, "input", ""), bytes).toString();
  }

  /** The path of a Unix socket that sends these bytes to its first client. */
  public String socket(byte[] bytes) throws IOException {
    Path path = folder.resolve("socket" + servers.size());
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    servers.add(server.bind(UnixDomainSocketAddress.of(path)));
    new Thread(() -> send(server, bytes)).start();
    return path.toString();
  }

  private static void send(ServerSocketChannel server, byte[] bytes) {
    try (SocketChannel client = server.accept()) {
      client.write(ByteBuffer.wrap(bytes));
      Channels.newInputStream(client.shutdownOutput()).transferTo(OutputStream.nullOutputStream());
    } catch (IOException ignored) {
      // The client has hung up, or never came.
    }
  }

  @Override
  public void close() throws IOException {
    for (ServerSocketChannel server : servers) {
      server.close();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
