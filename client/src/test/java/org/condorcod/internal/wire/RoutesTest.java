package org.condorcod.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.Test;

class RoutesTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  static Config config(Map<String, String> settings) {
    return Config.load(Map.of("CONDOR_CONFIG", "ONLY_ENV"), settings);
  }

  private static Routes routes(Map<String, String> settings) {
    return new Routes(config(settings));
  }

  @Test
  void thePrivateAddressIsForThoseOnThatNetwork() {
    var daemon =
        DaemonAddress.parse(
            "<192.0.2.7:9618?PrivAddr=%3c127.0.0.1:9700%3fsock%3dstartd_7%3e&PrivNet=lab>");

    assertThat(routes(Map.of("PRIVATE_NETWORK_NAME", "lab")).direct(daemon))
        .contains(DaemonAddress.parse("<127.0.0.1:9700?sock=startd_7>"));
    assertThat(routes(Map.of("PRIVATE_NETWORK_NAME", "LAB")).direct(daemon)).contains(daemon);
    assertThat(routes(Map.of("NETWORK_HOSTNAME", "localhost")).direct(daemon)).contains(daemon);
  }

  @Test
  void aBrokerIsForThoseOnAnotherNetwork() {
    var daemon = DaemonAddress.parse("<192.0.2.7:9618?CCBID=198.51.100.2:9618#41&PrivNet=ep.lab>");

    assertThat(routes(Map.of("NETWORK_HOSTNAME", "ep.lab")).direct(daemon)).contains(daemon);
    assertThat(routes(Map.of("NETWORK_HOSTNAME", "ep.home")).direct(daemon)).isEmpty();
  }

  @Test
  void endpointsComeInTheConfiguredOrder() throws IOException {
    InetSocketAddress six = endpoint("2001:db8::7");
    InetSocketAddress four = endpoint("192.0.2.7");
    List<InetSocketAddress> both = List.of(six, four);
    List<String> objections = new ArrayList<>();

    assertThat(routes(Map.of()).choose(both, objections)).containsExactly(four, six);
    assertThat(routes(Map.of("PREFER_IPV4", "false")).choose(both, objections)).isEqualTo(both);
    assertThat(objections).isEmpty();
    assertThat(routes(Map.of("ENABLE_IPV4", "false")).choose(both, objections))
        .containsExactly(six);
    assertThat(objections).containsExactly("192.0.2.7:9618: ENABLE_IPV4 is false");
  }

  @Test
  void anotherMachinesLoopbackIsNotOurs() throws IOException {
    List<InetSocketAddress> listed = List.of(endpoint("127.0.0.1"), endpoint("2001:db8::7"));

    assertThat(routes(Map.of()).choose(listed, new ArrayList<>())).containsExactly(listed.get(1));
  }

  @Test
  void aSilentFirstEndpointIsNotWaitedFor() throws IOException {
    try (var silent = new BlackHole();
        var alive = new ServerSocket(0, 1, LOOPBACK);
        var dialler = new Dialler(routes(Map.of()));
        var channel = dialler.dial(address(silent.port(), alive.getLocalPort()), aDay())) {
      assertThat(channel.peerAddress().getPort()).isEqualTo(alive.getLocalPort());
    }
  }

  @Test
  void eachEndpointsFailureIsNamed() throws IOException {
    try (var silent = new BlackHole();
        var closed = new Socket();
        var dialler = new Dialler(routes(Map.of()))) {
      closed.bind(new InetSocketAddress(LOOPBACK, 0));
      DaemonAddress daemon = address(closed.getLocalPort(), silent.port());

      assertThatExceptionOfType(CodException.class)
          .isThrownBy(() -> dialler.dial(daemon, Deadline.after(Duration.ofSeconds(1))))
          .withMessageContaining(":" + closed.getLocalPort() + ": Connection refused")
          .withMessageContaining(":" + silent.port() + ": no answer in time")
          .matches(failure -> failure.reason() == Reason.UNREACHABLE);
    }
  }

  @Test
  void closingEndsARace() throws IOException {
    try (var silent = new BlackHole()) {
      var dialler = new Dialler(routes(Map.of()));
      var call =
          new FutureTask<>(() -> dialler.dial(address(silent.port(), silent.port()), aDay()));
      Thread caller = new Thread(call);
      caller.start();
      Await.until(
          "the race", () -> List.of(caller.getStackTrace()).toString().contains("Race.await"));

      dialler.close();

      assertThat(call)
          .failsWithin(Await.PATIENCE)
          .withThrowableThat()
          .withMessageContaining("The client was closed");
    }
  }

  private static Deadline aDay() {
    return Deadline.after(Duration.ofDays(1));
  }

  private static InetSocketAddress endpoint(String literal) throws IOException {
    return new InetSocketAddress(InetAddress.getByName(literal), 9618);
  }

  private static DaemonAddress address(int first, int second) {
    return DaemonAddress.parse(
        "<127.0.0.1:" + first + "?addrs=127.0.0.1-" + first + "+127.0.0.1-" + second + ">");
  }

  /** A port whose backlog is full, so that the kernel drops attempts to connect. */
  private static final class BlackHole implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 1, LOOPBACK);
    private final List<Socket> fillers = new ArrayList<>();

    BlackHole() throws IOException {
      for (boolean full = false; !full; ) {
        Socket filler = new Socket();
        fillers.add(filler);
        try {
          filler.connect(server.getLocalSocketAddress(), 200);
        } catch (SocketTimeoutException e) {
          full = fillers.size() > 2;
        }
      }
    }

    int port() {
      return server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
      for (Socket filler : fillers) {
        filler.close();
      }
      server.close();
    }
  }
}
