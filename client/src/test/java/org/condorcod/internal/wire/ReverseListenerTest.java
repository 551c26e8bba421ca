package org.condorcod.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ReverseListenerTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final DaemonAddress DAEMON = DaemonAddress.parse("192.0.2.7:9618");

  private final Deadline deadline = Deadline.after(Await.PATIENCE);

  @Test
  void letsInOnlyTheCallerWithTheSecret() throws IOException {
    try (var listener = listener(Map.of())) {
      int port = DaemonAddress.parse(listener.listen(LOOPBACK)).port();
      try (var mute = call(port);
          var guesser = greet(call(port), Command.CCB_REVERSE_CONNECT, "guess");
          var confused = greet(call(port), Command.CCB_REQUEST, listener.secret())) {
        while (!guesser.awaitInput(Duration.ZERO) || !confused.awaitInput(Duration.ZERO)) {
          assertThat(deadline.expired()).isFalse();
          assertThat(listener.poll(Duration.ofMillis(50), DAEMON, deadline)).isNull();
        }
        assertThat(mute.awaitInput(Duration.ZERO)).isFalse();

        try (var daemon = greet(call(port), Command.CCB_REVERSE_CONNECT, listener.secret());
            var accepted = accept(listener)) {
          assertThat(accepted.peerAddress()).isEqualTo(daemon.localAddress());
          assertThat(accepted.bytesReceived()).isZero();
        }
      }
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void listensOnOneAddressAndNotForLonger() throws IOException {
    InetAddress other = InetAddress.getByName("127.0.0.77");
    int port;
    try (var listener = listener(Map.of())) {
      DaemonAddress address = DaemonAddress.parse(listener.listen(other));
      port = address.port();

      assertThat(address.host()).isEqualTo("127.0.0.77");
      assertThatThrownBy(() -> connect("127.0.0.78", port)).isInstanceOf(ConnectException.class);
      connect("127.0.0.77", port);
    }
    assertThatThrownBy(() -> connect("127.0.0.77", port)).isInstanceOf(ConnectException.class);
  }

  @Test
  void keepsToTheConfiguredPorts() throws IOException {
    try (var taken = new ServerSocket(0, 1, LOOPBACK)) {
      int low = taken.getLocalPort();
      try (var roomy = listener(Map.of("LOWPORT", "" + low, "HIGHPORT", "" + (low + 50)));
          var full = listener(Map.of("IN_LOWPORT", "" + low, "IN_HIGHPORT", "" + low));
          var half = listener(Map.of("LOWPORT", "" + low))) {
        assertThat(DaemonAddress.parse(roomy.listen(LOOPBACK)).port()).isBetween(low + 1, low + 50);
        assertThatThrownBy(() -> full.listen(LOOPBACK)).hasMessageContaining("from IN_LOWPORT");
        assertThatThrownBy(() -> half.listen(LOOPBACK)).hasMessageContaining("Set both");
      }
    }
  }

  private static ReverseListener listener(Map<String, String> settings) throws IOException {
    Config config = RoutesTest.config(settings);
    return new ReverseListener(config, new Dialler(new Routes(config)), new RandomBytes(null));
  }

  private static void connect(String literal, int port) throws IOException {
    SocketChannel.open(new InetSocketAddress(InetAddress.getByName(literal), port)).close();
  }

  private Channel call(int port) throws IOException {
    return new Channel(SocketChannel.open(new InetSocketAddress(LOOPBACK, port)), deadline);
  }

  private static Channel greet(Channel channel, Command command, String secret) {
    channel.putInt(command.code());
    channel.putAd(ClassAd.builder().set("ClaimId", secret).build());
    channel.endMessage();
    return channel;
  }

  private Channel accept(ReverseListener listener) throws IOException {
    Channel channel = null;
    while (channel == null && !deadline.expired()) {
      channel = listener.poll(Await.PATIENCE, DAEMON, deadline);
    }
    return channel;
  }
}
