package org.condorcod.cli.gateway;

import static io.grpc.Status.Code.UNAUTHENTICATED;
import static io.grpc.health.v1.HealthCheckResponse.ServingStatus.SERVING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.cli.gateway.Rpc.assertFails;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.ServiceDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.error.Reason;
import org.condorcod.proto.cod.v1.CodServiceGrpc;
import org.condorcod.proto.stub.v1.StubServiceGrpc;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Slow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may call the server, and whom it dials. */
@Slow
class AccessTest {
  private final StubStartd stub = StubStartd.builder().sharedPort().start();
  private final TestGateway gateway = new TestGateway(stub);
  private final Rpc rpc = gateway.rpc;

  @AfterEach
  void stop() {
    gateway.close();
    stub.close();
  }

  @Test
  void everyMethodOfEveryServiceDemandsTheToken() {
    try (CodClient cod = stub.client().build();
        Gateway both =
            Gateway.start(
                Endpoint.parse("0", null),
                TestGateway.bearer(gateway.token),
                new Backend(cod, Target.pool(), Await.PATIENCE, line -> {}),
                stub);
        Rpc caller = Rpc.plain(both.address(), gateway.token)) {
      for (ServiceDescriptor service :
          List.of(
              CodServiceGrpc.getServiceDescriptor(),
              StubServiceGrpc.getServiceDescriptor(),
              HealthGrpc.getServiceDescriptor(),
              ServerReflectionGrpc.getServiceDescriptor())) {
        for (MethodDescriptor<?, ?> method : service.getMethods()) {
          assertFails(
              UNAUTHENTICATED,
              Reason.AUTHENTICATION_FAILED,
              () -> call(method, caller.anonymous()));
        }
      }
      assertThat(call(StubServiceGrpc.getDescribeMethod(), caller).toString())
          .contains(stub.collector());
    }
    assertThat(stub.requests()).isEmpty();
  }

  @Test
  void takesOnlyTheWholeToken() {
    String token = gateway.token;
    for (String wrong :
        List.of(
            "Bearer",
            "Bearer " + token.substring(0, token.length() - 1),
            "Bearer " + token + token,
            "Bearer " + BearerToken.generate().strip(),
            "Basic  " + token,
            token)) {
      assertFails(UNAUTHENTICATED, Reason.AUTHENTICATION_FAILED, rpc.showing(wrong)::request);
    }
    assertThat(stub.requests()).isEmpty();
    assertThat(rpc.showing("bearer " + token).list()).isEmpty();
  }

  @Test
  void reportsItsHealth() {
    var health = HealthGrpc.newBlockingStub(rpc.channel());
    for (String service : List.of("", CodServiceGrpc.SERVICE_NAME)) {
      var request = HealthCheckRequest.newBuilder().setService(service).build();
      assertThat(health.check(request).getStatus()).isEqualTo(SERVING);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"address", "name", "pool"})
  void neverDialsTheAddressInAnId(String kind) throws IOException {
    Target target =
        switch (kind) {
          case "address" -> Target.address(stub.address());
          case "name" -> Target.name("localhost");
          default -> Target.pool();
        };
    try (var bystander =
            ServerSocketChannel.open()
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        var server =
            new TestGateway(stub.client(), target, Await.PATIENCE, ServerLimits.STANDARD)) {
      bystander.configureBlocking(false);
      Rpc caller = server.rpc;
      String real = caller.request().getClaimId();
      String live = real.substring(real.indexOf('>') + 1);
      for (String address : addressesThatLeadTo(bystander.socket().getLocalPort())) {
        for (String rest : List.of("#1#1#key", "#1#1#...", "#1#1#[CryptoMethods=\"AES\";]key")) {
          String id = address + rest;
          assertNotFound(() -> caller.activate(id, Rpc.command("/bin/true")));
          assertNotFound(() -> caller.suspend(id));
          assertNotFound(() -> caller.resume(id));
          assertNotFound(() -> caller.renew(id));
          assertNotFound(() -> caller.deactivate(id));
          assertNotFound(() -> caller.release(id));
          assertNotFound(() -> caller.watch(id).next());
        }
        if (!kind.equals("pool")) {
          caller.renew(address + live); // The key settles which claim it is.
        }
      }

      assertThat(bystander.accept()).isNull();
      assertThat(caller.release(real)).isTrue();
    }
  }

  /** In a pool, the claim's startd is not found either. */
  private static void assertNotFound(Executable call) {
    assertThat(Rpc.info(assertThrows(StatusRuntimeException.class, call)).getReason())
        .isIn("CLAIM_NOT_FOUND", "DAEMON_NOT_FOUND");
  }

  /** Directly, and by each detour that an address which starts as the stub's own can name. */
  private List<String> addressesThatLeadTo(int port) {
    String own = stub.collector();
    return List.of(
        "<127.0.0.1:" + port + ">",
        "<localhost:" + port + "?sock=startd>",
        "<" + own + "?addrs=127.0.0.1-" + port + ">",
        "<" + own + "?CCBID=127.0.0.1:" + port + "#1>",
        "<" + own + "?PrivNet=x&PrivAddr=%3c127.0.0.1:" + port + "%3e>");
  }

  private static <Q, R> R call(MethodDescriptor<Q, R> method, Rpc caller) {
    Q empty = method.parseRequest(new ByteArrayInputStream(new byte[0]));
    return ClientCalls.blockingServerStreamingCall(
            caller.channel(), method, CallOptions.DEFAULT, empty)
        .next();
  }
}
