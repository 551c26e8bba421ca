package org.condorcod.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a daemon to connect back at a broker's request (ccb_client.cpp). It listens on one
 * address, for one connection, and lets in only the caller that knows its secret.
 */
public final class ReverseListener implements AutoCloseable {
  private static final Log LOG = Log.of(ReverseListener.class);
  private static final int SECRET_BYTES = 20;
  private static final int HIGHEST_PORT = 65_535;
  private static final Duration GREETING_TIME = Duration.ofSeconds(2);

  private final Config config;
  private final Dialler dialler;
  private final String secret;
  private final Selector selector;

  /** The connections that have sent nothing yet, oldest first. */
  private final Deque<SocketChannel> callers = new ArrayDeque<>();

  private @Nullable ServerSocketChannel server;

  /** A listener that does not listen yet. */
  public ReverseListener(Config config, Dialler dialler, RandomBytes random) throws IOException {
    this.secret = HexFormat.of().formatHex(random.next(SECRET_BYTES));
    this.config = config;
    this.dialler = dialler;
    this.selector = Selector.open();
  }

  /** What the daemon must send to be accepted. */
  public String secret() {
    return secret;
  }

  /**
   * Starts to listen, unless it has already, and returns the address that the daemon should connect
   * to.
   *
   * @param towardsBroker our end of the connection to the broker, which the daemon reaches too
   */
  public String listen(InetAddress towardsBroker) {
    try {
      ServerSocketChannel socket = server;
      if (socket == null) {
        socket = dialler.track(ServerSocketChannel.open());
        server = socket;
        bind(socket, localAddress(towardsBroker));
        socket.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      }
      String own = socket.socket().getInetAddress().getHostAddress().split("%", -1)[0];
      String host = config.get("TCP_FORWARDING_HOST").orElse(own);
      int port = socket.socket().getLocalPort();
      return "<" + Failures.name(InetSocketAddress.createUnresolved(host, port)) + ">";
    } catch (IOException e) {
      throw new CodException(
          Reason.UNREACHABLE, "This machine cannot listen for it: " + e.getMessage() + ".", e);
    }
  }

  private InetAddress localAddress(InetAddress towardsBroker) throws IOException {
    String macro = towardsBroker instanceof Inet4Address ? "IPV4_ADDRESS" : "IPV6_ADDRESS";
    String chosen =
        config.get("NETWORK_INTERFACE").orElse("*").equals("*") ? "" : config.get(macro).orElse("");
    InetAddress address = chosen.isEmpty() ? towardsBroker : InetAddress.getByName(chosen);
    return address.isLoopbackAddress() || address.isLinkLocalAddress() ? towardsBroker : address;
  }

  private void bind(ServerSocketChannel socket, InetAddress address) throws IOException {
    String prefix = config.get("IN_LOWPORT").isPresent() ? "IN_" : "";
    long low = config.integer(prefix + "LOWPORT", 0);
    long high = config.integer(prefix + "HIGHPORT", 0);
    String range = prefix + "LOWPORT to " + prefix + "HIGHPORT (" + low + " to " + high + ")";
    if (low < 0 || low > high || high > HIGHEST_PORT) {
      throw new CodException(
          Reason.INVALID_CONFIG, range + " is not a range of ports. Set both, or neither.");
    }
    int count = (int) (high - low + 1);
    int first = ThreadLocalRandom.current().nextInt(count);
    for (int i = 0; i < count; i++) {
      try {
        socket.bind(new InetSocketAddress(address, (int) low + (first + i) % count));
        return;
      } catch (BindException e) {
        if (high == 0) {
          throw e;
        }
      }
    }
    throw new BindException("no port is free from " + range);
  }

  /** The daemon's connection, ready for the handshake; null if it does not come in that time. */
  public @Nullable Channel poll(Duration time, DaemonAddress daemon, Deadline deadline)
      throws IOException {
    selector.select(deadline.atMost(time).timeoutMillis());
    dialler.checkRunning();
    List<SelectionKey> ready = List.copyOf(selector.selectedKeys());
    selector.selectedKeys().clear();
    for (SelectionKey key : ready) {
      if (key.channel() instanceof ServerSocketChannel listening) {
        admit(listening.accept());
      } else if (key.channel() instanceof SocketChannel caller && callers.remove(caller)) {
        key.cancel();
        if (knowsSecret(caller, deadline)) {
          // A new channel, so that the greeting counts in neither digests nor totals.
          Channel channel = new Channel(caller, deadline);
          SharedPort.askFor(daemon, channel);
          return channel;
        }
        LOG.debug(() -> "Turned away a connection that was not the daemon's");
        caller.close();
      }
    }
    return null;
  }

  private void admit(@Nullable SocketChannel caller) throws IOException {
    if (caller != null) {
      callers.add(dialler.track(caller));
      caller.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      if (callers.size() > Limits.REVERSE_CALLERS) {
        callers.remove().close();
      }
    }
  }

  private boolean knowsSecret(SocketChannel caller, Deadline deadline) {
    try {
      Channel greeting = new Channel(caller, deadline.atMost(GREETING_TIME));
      greeting.limitMessages(Limits.HANDSHAKE_MESSAGE_BYTES);
      if (greeting.getInt() != Command.CCB_REVERSE_CONNECT.code()) {
        return false;
      }
      String said = greeting.getAd().string("ClaimId").orElse("");
      greeting.finishMessage();
      return MessageDigest.isEqual(said.getBytes(UTF_8), secret.getBytes(UTF_8));
    } catch (CodException e) {
      return false;
    }
  }

  @Override
  public void close() {
    for (SocketChannel caller : callers) {
      Dialler.closeQuietly(caller);
    }
    Dialler.closeQuietly(server);
    Dialler.closeQuietly(selector);
  }
}
