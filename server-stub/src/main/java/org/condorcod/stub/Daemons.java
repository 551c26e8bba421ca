package org.condorcod.stub;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.condorcod.stub.internal.Version;
import org.condorcod.stub.internal.job.Starter;
import org.condorcod.stub.internal.job.StarterPorts;

/** The daemons of one stub, and the addresses that lead to them. Thread-safe. */
final class Daemons implements StarterPorts {
  private static final String STARTD_SOCKET = "startd_1_stub";

  private final Listener listener;
  private final boolean sharedPort;
  private final Version version;
  private final BiConsumer<SocketChannel, Daemon> serve;
  private final Map<String, Daemon> bySocketName = new ConcurrentHashMap<>();
  private final int port;

  /** Opens the main port. Each connection goes to {@code serve}, with the daemon at its port. */
  Daemons(
      Listener listener,
      int port,
      boolean sharedPort,
      Version version,
      Daemon startd,
      BiConsumer<SocketChannel, Daemon> serve)
      throws IOException {
    this.listener = listener;
    this.sharedPort = sharedPort;
    this.version = version;
    this.serve = serve;
    Daemon collector = new Daemon(Role.COLLECTOR, null);
    bySocketName.put(STARTD_SOCKET, startd);
    bySocketName.put("collector", collector);
    bySocketName.put("self", new Daemon(Role.SHARED_PORT, null));
    Daemon byDefault = sharedPort ? collector : startd;
    this.port = listener.open(port, socket -> serve.accept(socket, byDefault)).number();
  }

  int port() {
    return port;
  }

  boolean hasSharedPort() {
    return sharedPort;
  }

  String startdAddress() {
    return address(port, STARTD_SOCKET);
  }

  /** The daemon with that {@code sock=} behind the shared port. */
  Optional<Daemon> named(String socketName) {
    return Optional.ofNullable(bySocketName.get(socketName));
  }

  @Override
  public Port open(String socketName, Starter starter) throws IOException {
    Daemon daemon = new Daemon(Role.STARTER, starter);
    if (sharedPort) {
      bySocketName.put(socketName, daemon);
      return new Port(address(port, socketName), () -> bySocketName.remove(socketName));
    }
    Listener.Port own = listener.open(0, socket -> serve.accept(socket, daemon));
    return new Port(address(own.number(), socketName), own.close());
  }

  private String address(int number, String socketName) {
    return "<%s:%s?addrs=%1$s-%2$s%s&noUDP%s>"
        .formatted(
            Listener.HOST,
            number,
            version.isBefore9() ? "" : "&alias=localhost",
            sharedPort ? "&sock=" + socketName : "");
  }
}
