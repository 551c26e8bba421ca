package org.condorcod.internal.security;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.testing.Await;

/** A daemon that lets anyone in by CLAIMTOBE, with no key, and misbehaves where a test says. */
public final class FickleDaemon implements AutoCloseable {
  public static final Consumer<Channel> HANG_UP = Channel::close;
  public static final Consumer<Channel> STALL = Channel::getInt;

  public final Set<String> sessions = ConcurrentHashMap.newKeySet();
  public final AtomicInteger offers = new AtomicInteger();
  public final AtomicInteger requests = new AtomicInteger();

  public volatile String version = "25.0.0";
  public volatile String methods = "CLAIMTOBE";

  public volatile Consumer<Channel> onOffer = channel -> {};
  public volatile Consumer<Channel> onUnknownSession = channel -> {};
  public volatile Consumer<Channel> onRequest = channel -> send(channel, "Result = \"Success\"");

  private volatile boolean accepting = true;
  private final ServerSocketChannel server = ServerSocketChannel.open();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public FickleDaemon() throws IOException {
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 500);
    threads.execute(this::accept);
  }

  public DaemonAddress address() {
    return DaemonAddress.parse("127.0.0.1:" + server.socket().getLocalPort());
  }

  private void accept() {
    try {
      while (true) {
        Channel channel = new Channel(server.accept(), Deadline.never());
        threads.execute(() -> serve(channel));
      }
    } catch (IOException e) {
      if (server.isOpen()) {
        throw new UncheckedIOException(e);
      }
    } finally {
      accepting = false;
    }
  }

  private void serve(Channel channel) {
    try (channel) {
      channel.getInt();
      ClassAd opening = channel.getAdMessage();
      boolean admitted = opening.has("Sid") ? resume(channel, opening) : negotiate(channel);
      long command = opening.integer("Command").orElseThrow();
      if (admitted
          && (command == Command.CA_AUTH_CMD.code()
              || command == Command.QUERY_STARTD_ADS.code())) {
        channel.getAdMessage();
        requests.incrementAndGet();
        onRequest.accept(channel);
      }
    } catch (CodException ignored) {
      // The client has hung up, which is often the point.
    }
  }

  private boolean resume(Channel channel, ClassAd opening) {
    boolean known = sessions.contains(opening.string("Sid").orElseThrow());
    if (opening.bool("ResumeResponse").orElseThrow()) {
      send(channel, "ReturnCode = \"" + (known ? "AUTHORIZED" : "SID_NOT_FOUND") + "\"");
    } else if (!known) {
      onUnknownSession.accept(channel);
    }
    return known;
  }

  private boolean negotiate(Channel channel) {
    String id = "session-" + offers.incrementAndGet();
    onOffer.accept(channel);
    send(
        channel,
        "Authentication = \"YES\"",
        "AuthMethodsList = \"" + methods + "\"",
        "SessionDuration = \"600\"",
        "RemoteVersion = \"$CondorVersion: " + version + " $\"");
    for (int message = 0; message < 2; message++) {
      long proposal = channel.getInt();
      channel.finishMessage();
      channel.putInt(proposal);
      channel.endMessage();
    }
    channel.putInt(0);
    channel.endMessage();
    sessions.add(id);
    send(channel, "Sid = \"" + id + "\"", "User = \"u@d\"", "ReturnCode = \"AUTHORIZED\"");
    return true;
  }

  /** Stops listening, and then hangs up. */
  public void die(Channel channel) {
    stopListening();
    channel.close();
  }

  private void stopListening() {
    try {
      server.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // The port stays open until the thread that waits on it has left.
    Await.until("the port to close", () -> !accepting);
  }

  public static void send(Channel channel, String... lines) {
    channel.putAd(ClassAd.ofLines(List.of(lines)));
    channel.endMessage();
  }

  @Override
  public void close() {
    stopListening();
    threads.shutdownNow();
  }
}
