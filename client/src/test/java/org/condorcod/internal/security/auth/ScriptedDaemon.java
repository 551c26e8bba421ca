package org.condorcod.internal.security.auth;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.security.Cod;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;

/** Runs one method against a daemon that the test plays. */
final class ScriptedDaemon {
  private ScriptedDaemon() {}

  static AuthMethod.Outcome authenticate(AuthMethod method, Consumer<Channel> script)
      throws IOException {
    Deadline deadline = Deadline.after(Duration.ofMinutes(1));
    try (var listener =
            ServerSocketChannel.open()
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        var client = new Channel(SocketChannel.open(listener.getLocalAddress()), deadline);
        var daemon = new Channel(listener.accept(), deadline)) {
      var played =
          CompletableFuture.runAsync(() -> script.accept(daemon), task -> new Thread(task).start());
      var server =
          new AuthMethod.Server(
              DaemonAddress.parse("localhost:9618"),
              ClassAd.builder().build(),
              Command.CA_AUTH_CMD,
              Cod.soon());
      AuthMethod.Outcome outcome = method.authenticate(client, server);
      played.join();
      return outcome;
    }
  }

  /** The next message, as it came. */
  static byte[] message(Channel channel) {
    var bytes = new ByteArrayOutputStream();
    while (channel.hasMore()) {
      bytes.writeBytes(channel.getBytes(1));
    }
    channel.finishMessage();
    return bytes.toByteArray();
  }
}
