package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Target;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Network;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** Claims on real startds, by each kind of route. */
class RoutesIT {
  @ParameterizedTest
  @Versions
  void byEitherProtocol(Condor version) {
    Pool pool = Pool.shared(version, "ipv6");
    DaemonAddress startd = DaemonAddress.parse(pool.startd());
    assertThat(startd.endpoints()).hasSize(2);

    assertThat(reached(startd)).isEqualTo("127.0.0.1");
    assertThat(reached(startd, "PREFER_OUTBOUND_IPV4=false")).isEqualTo("0:0:0:0:0:0:0:1");
    assertThat(reached(startd, "ENABLE_IPV4=false")).isEqualTo("0:0:0:0:0:0:0:1");
    assertAJobRuns(pool, startd, Map.of("_CONDOR_ENABLE_IPV4", "false"));
  }

  @ParameterizedTest
  @Versions
  void withNoSharedPort(Condor version) {
    Pool pool = Pool.shared(version, "no-shared-port");
    DaemonAddress startd = DaemonAddress.parse(pool.startd());

    assertThat(startd.sharedPortId()).isEmpty();
    assertAJobRuns(pool, startd, Map.of());
  }

  @ParameterizedTest
  @Versions
  void byThePrivateAddressWithTheCertificateOfTheAlias(Condor version) throws IOException {
    Pool pool = Pool.shared(version, "ssl");
    DaemonAddress real = DaemonAddress.parse(pool.startd());
    String inner = "<127.0.0.1:" + real.port() + "?sock=" + real.sharedPortId().orElseThrow() + ">";
    try (var closed = new ClosedPort()) {
      String outer =
          "<"
              + closed
              + "?PrivAddr="
              + URLEncoder.encode(inner, StandardCharsets.UTF_8)
              + "&PrivNet=lab&alias=";
      DaemonAddress startd = DaemonAddress.parse(outer + "localhost>");
      DaemonAddress misnamed = DaemonAddress.parse(outer + "ep.example.org>");
      String[] inLab = {
        "PRIVATE_NETWORK_NAME=lab",
        "AUTH_SSL_CLIENT_CAFILE=" + pool.dir().resolve("ca.pem"),
        "AUTH_SSL_CLIENT_CERTFILE=" + pool.dir().resolve("coduser.pem"),
        "AUTH_SSL_CLIENT_KEYFILE=" + pool.dir().resolve("coduser.key")
      };

      assertThat(cycle(startd, inLab).method()).isEqualTo("SSL");
      assertThat(Cod.failure(Reason.AUTHENTICATION_FAILED, () -> cycle(misnamed, inLab)))
          .contains("ep.example.org");
      assertThat(Cod.failure(Reason.UNREACHABLE, () -> cycle(startd, "PRIVATE_NETWORK_NAME=home")))
          .contains(closed.toString());
    }
  }

  @ParameterizedTest
  @Versions
  void throughABrokerUnlessOnTheSamePrivateNetwork(Condor version) {
    Pool pool = Pool.shared(version, "ccb");
    DaemonAddress startd = onceRegistered(pool);

    assertThat(peer(startd).getPort()).isNotEqualTo(startd.port());
    assertThat(peer(startd, "PRIVATE_NETWORK_NAME=backroom").getPort()).isEqualTo(startd.port());
    assertAJobRuns(pool, startd, Map.of());
  }

  @ParameterizedTest
  @Versions
  void throughABrokerToAStartdThatCannotBeDialled(Condor version) throws IOException {
    try (var network = new Network();
        var broker = Pool.start(version, at(network.outside()));
        var hidden =
            Pool.start(
                version,
                network.conf(),
                at(network.inside()),
                "PRIVATE_NETWORK_NAME = backroom",
                "CCB_ADDRESS = "
                    + broker.run("condor_config_val", "COLLECTOR_HOST").strip()
                    + "?sock=collector");
        var closed = new ClosedPort();
        var socket = new Socket()) {
      DaemonAddress startd = onceRegistered(hidden);
      assertThat(startd.sharedPortId()).isPresent();
      assertThat(startd.brokers()).singleElement().asString().contains("sock=collector");
      assertThatThrownBy(
              () ->
                  socket.connect(
                      new InetSocketAddress(InetAddress.getByName(network.inside()), startd.port()),
                      300))
          .isInstanceOf(SocketTimeoutException.class);

      assertThat(cycle(startd).method()).isEqualTo("FS");
      assertAJobRuns(hidden, startd, Map.of());

      String token = Files.readString(hidden.token("coduser"));
      DaemonAddress twoBrokers = edit(startd, "CCBID=", "CCBID=" + closed + "#1%20");
      try (var connector = new Connector(Cod.config(), token, null)) {
        var grant = Cod.ask(connector, twoBrokers, Cod.REQUEST);
        assertThat(hidden.claims()).hasSize(1);
        Cod.ask(connector, startd, Cod.release(grant));
        assertThat(hidden.claims()).isEmpty();
      }

      assertThat(Cod.failure(Reason.UNREACHABLE, () -> cycle(edit(startd, "#", "#999"))))
          .contains("no daemon is currently registered", "condor_status");
      assertThat(
              Cod.failure(Reason.UNREACHABLE, () -> cycle(startd, "TCP_FORWARDING_HOST=127.0.0.1")))
          .contains("failed to connect", "connect to this machine at <127.0.0.1:");
      assertThat(Cod.failure(Reason.DAEMON_NOT_FOUND, () -> cycle(startd.withSharedPortId("gone"))))
          .contains("sock=gone");

      long sharedPort = hidden.daemon("SHARED_PORT").orElseThrow().pid();
      Exit.of(new ProcessBuilder("sh", "-c", "kill -STOP " + sharedPort)).outOrFail();
      assertEveryWaitEnds(startd);
    }
  }

  /** One client requests a claim; another, given only its id, runs a job on it and releases it. */
  private static void assertAJobRuns(
      Pool pool, DaemonAddress startd, Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("CONDOR_CONFIG", "ONLY_ENV");
    var client =
        CodClient.builder()
            .environment(environment)
            .tokenFile(pool.token("coduser"))
            .timeout(Await.PATIENCE);
    Path made = pool.newFolder().resolve("made");
    try (CodClient first = client.build();
        CodClient second = client.build()) {
      String id = first.request(ClaimRequest.on(Target.address(startd))).detach().reveal();
      try (Claim claim = second.claim(ClaimId.parse(id))) {
        claim.activate(Job.command("/bin/sh", "-c", "touch " + made + "; exec sleep 600").build());
        Await.until("the job's file", () -> Files.exists(made));
      }
    }
    assertThat(pool.claims()).isEmpty();
  }

  private static String at(String ip) {
    return "NETWORK_INTERFACE = " + ip + "\nCOLLECTOR_HOST = " + ip + ":$(POOL_PORT)";
  }

  private static DaemonAddress onceRegistered(Pool pool) {
    Await.until("the startd to register", () -> advertised(pool).contains("CCBID="));
    return DaemonAddress.parse(advertised(pool));
  }

  /** The address file may hold the startd's private address, which names no broker. */
  private static String advertised(Pool pool) {
    return pool.run("condor_status", "-limit", "1", "-af", "MyAddress").strip();
  }

  /** The broker takes the request, but the daemon never dials. */
  private static void assertEveryWaitEnds(DaemonAddress startd) {
    try (Connector connector = Cod.connector()) {
      Deadline deadline = Deadline.after(Duration.ofSeconds(1));
      assertThat(
              Cod.failure(
                  Reason.UNREACHABLE,
                  () -> Cod.send(connector, startd, Cod.REQUEST, deadline).close()))
          .contains("in time");
    }
    for (boolean interrupt : new boolean[] {true, false}) {
      Connector connector = Cod.connector();
      var call =
          new FutureTask<>(() -> Cod.failure(Reason.CANCELLED, () -> Cod.cycle(connector, startd)));
      Thread caller = new Thread(call);
      caller.start();
      Await.until(
          "the call to wait for the daemon",
          () -> Arrays.toString(caller.getStackTrace()).contains("ReverseListener.poll"));
      if (interrupt) {
        caller.interrupt();
      } else {
        connector.close();
      }
      assertThat(call)
          .succeedsWithin(Await.PATIENCE)
          .asString()
          .contains(interrupt ? "interrupted" : "closed");
      connector.close();
    }
  }

  private static DaemonAddress edit(DaemonAddress address, String from, String to) {
    assertThat(address.toString()).contains(from);
    return DaemonAddress.parse(address.toString().replace(from, to));
  }

  private static Peer cycle(DaemonAddress startd, String... settings) {
    try (Connector connector = Cod.connector(settings)) {
      return Cod.cycle(connector, startd);
    }
  }

  private static String reached(DaemonAddress startd, String... settings) {
    return peer(startd, settings).getAddress().getHostAddress();
  }

  /** Requests a claim and releases it, and returns the other end of the first connection. */
  private static InetSocketAddress peer(DaemonAddress startd, String... settings) {
    try (Connector connector = Cod.connector(settings);
        Connection request = Cod.send(connector, startd, Cod.REQUEST, Cod.soon())) {
      var release = Cod.release(request.channel().getAdMessage());
      assertThat(Cod.ask(connector, startd, release).string("Result")).contains("Success");
      return request.channel().peerAddress();
    }
  }
}
