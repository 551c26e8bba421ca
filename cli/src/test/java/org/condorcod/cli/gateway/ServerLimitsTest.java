package org.condorcod.cli.gateway;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.cli.gateway.Rpc.assertFails;
import static org.condorcod.testing.Await.PATIENCE;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.proto.cod.v1.CodServiceGrpc;
import org.condorcod.proto.cod.v1.ListClaimsRequest;
import org.condorcod.proto.cod.v1.RequestClaimRequest;
import org.condorcod.stub.Fault;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Slow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class ServerLimitsTest {
  private static final Duration FOR_EVER = Duration.ofHours(1);
  private static final Duration BRIEFLY = Duration.ofSeconds(1);

  private final StubStartd stub = StubStartd.start();

  @AfterEach
  void stop() {
    stub.close();
  }

  @Test
  void refusesAMessagePastTheLimitEvenIfCompressed() {
    try (var gateway = new TestGateway(stub)) {
      var cod = gateway.rpc.cod();
      int limit = ServerLimits.STANDARD.messageBytes();
      var large = RequestClaimRequest.newBuilder().setRequirements(" ".repeat(limit)).build();
      assertThat(Rpc.codeOf(() -> cod.requestClaim(large))).isEqualTo(RESOURCE_EXHAUSTED);
      assertThat(Rpc.codeOf(() -> cod.withCompression("gzip").requestClaim(large)))
          .isIn(RESOURCE_EXHAUSTED, Status.Code.UNKNOWN);
      assertThat(stub.claims()).isEmpty();

      cod.requestClaim(large.toBuilder().setRequirements(" ".repeat(limit - 10)).build());
      assertThat(stub.claims()).hasSize(1);
    }
  }

  @Test
  void refusesCallsPastTheLimitUntilOneEnds() throws Exception {
    try (var gateway = new TestGateway(stub, new ServerLimits(1024, 3, 1, 9, FOR_EVER, FOR_EVER))) {
      stub.inject(Fault.stall(Fault.Phase.REPLY).on("CA_REQUEST_CLAIM").always());
      List<Future<?>> held = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        held.add(gateway.rpc.later().requestClaim(RequestClaimRequest.getDefaultInstance()));
      }
      Await.until("three claims", () -> stub.claims().size() == 3);
      assertFails(RESOURCE_EXHAUSTED, Reason.LIMIT_EXCEEDED, gateway.rpc::list);
      // Its thread is still at work, so it keeps its place.
      held.remove(0).cancel(true);
      assertFails(RESOURCE_EXHAUSTED, Reason.LIMIT_EXCEEDED, gateway.rpc::list);

      stub.clearFaults();
      for (Future<?> request : held) {
        request.get();
      }
      Await.until("room", () -> succeeds(gateway.rpc::list));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void halfSentCallsTimeOutAndFreeTheirPlaces(boolean withMessage) {
    var limits = new ServerLimits(1024, 3, 1, 9, FOR_EVER, FOR_EVER);
    Target startd = Target.address(stub.address());
    try (var gateway = new TestGateway(stub.client(), startd, Duration.ofSeconds(2), limits)) {
      List<Status.Code> ends = new CopyOnWriteArrayList<>();
      for (int i = 0; i < limits.calls(); i++) {
        var call =
            gateway
                .rpc
                .channel()
                .newCall(CodServiceGrpc.getRequestClaimMethod(), CallOptions.DEFAULT);
        call.start(
            new ClientCall.Listener<>() {
              @Override
              public void onClose(Status status, Metadata trailers) {
                ends.add(status.getCode());
              }
            },
            new Metadata());
        if (withMessage) {
          call.sendMessage(RequestClaimRequest.getDefaultInstance());
        }
        // gRPC holds back a unary call's frames until something else flushes the connection.
        Rpc.codeOf(gateway.rpc.anonymous()::list);
      }

      Await.until("the calls to end", () -> ends.size() == limits.calls());
      assertThat(ends).containsOnly(DEADLINE_EXCEEDED);
      assertThat(stub.claims()).isEmpty();
      Await.until("room", () -> succeeds(gateway.rpc::list));
    }
  }

  @Test
  void watchersHaveALimitOfTheirOwn() {
    try (var gateway = new TestGateway(stub, new ServerLimits(1024, 2, 2, 9, FOR_EVER, FOR_EVER))) {
      Rpc rpc = gateway.rpc;
      String id = rpc.request().getClaimId();
      try (Rpc watcher = Rpc.plain(gateway.server.address(), gateway.token)) {
        watcher.watch(id).next();
        watcher.watch(id).next();
        assertFails(RESOURCE_EXHAUSTED, Reason.LIMIT_EXCEEDED, () -> rpc.watch(id).next());
        assertThat(rpc.list()).hasSize(1);
      }
      Await.until("room for a watcher", () -> succeeds(() -> rpc.watch(id).next()));
    }
  }

  @Test
  void hangsUpOnConnectionsPastTheLimit() throws IOException {
    try (var gateway = new TestGateway(stub, new ServerLimits(1024, 1, 1, 2, FOR_EVER, FOR_EVER))) {
      try (Socket first = connect(gateway);
          Socket second = connect(gateway);
          Socket third = connect(gateway)) {
        // A server that keeps a connection opens it with its HTTP/2 settings.
        assertThat(first.getInputStream().read()).isNotEqualTo(-1);
        assertThat(second.getInputStream().read()).isNotEqualTo(-1);
        assertThat(third.getInputStream().read()).isEqualTo(-1);
      }
      Await.until("room", () -> succeeds(gateway.rpc::list));
    }
  }

  @Test
  void hangsUpOnASilentPeer() throws IOException {
    try (var gateway = new TestGateway(stub, new ServerLimits(1024, 1, 1, 9, BRIEFLY, FOR_EVER));
        Socket silent = connect(gateway)) {
      silent.getInputStream().transferTo(OutputStream.nullOutputStream());
      assertThat(silent.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void closesAnIdleConnection() {
    try (var gateway = new TestGateway(stub, new ServerLimits(1024, 1, 1, 9, FOR_EVER, BRIEFLY))) {
      assertThat(gateway.rpc.list()).isEmpty();
      Await.until(
          "the connection's end",
          () -> gateway.rpc.connection().getState(false) == ConnectivityState.IDLE);
    }
  }

  @Test
  @Extended
  void aListWaitsForItsReaderButNotForEver() {
    int claims = 600;
    Target startd = Target.address(stub.address());
    try (CodClient cod = stub.client().timeout(PATIENCE).build()) {
      cod.request(ClaimRequest.on(startd), Spread.of(claims));
    }
    var limits = new ServerLimits(1024, 1, 1, 9, FOR_EVER, FOR_EVER);
    try (var gateway = new TestGateway(stub.client(), startd, Duration.ofSeconds(5), limits);
        Rpc idler = Rpc.withNarrowWindow(gateway.server.address(), gateway.token)) {
      var list = idler.cod().listClaims(ListClaimsRequest.getDefaultInstance());
      list.next();
      Await.until("the server to give up", () -> !isListing());
      assertFails(DEADLINE_EXCEEDED, Reason.TIMEOUT, () -> list.forEachRemaining(claim -> {}));

      Await.until("room", () -> succeeds(() -> assertThat(idler.list()).hasSize(claims)));
    }
  }

  @Test
  void theLongestFailureFitsAClientsTrailers() {
    String wide = "€".repeat(10_000);
    List<String> left = IntStream.range(0, 500).mapToObj(n -> "<h:1>#1#" + n + "#...").toList();
    StatusRuntimeException failure =
        StatusMapper.status(
            new CodException(Reason.OUTCOME_UNKNOWN, wide)
                .withStartd(wide)
                .withDaemonMessage(wide)
                .withClaimsLeft(left));

    // A character is three bytes, and a byte is %XX. toString() has the details in base 64.
    int escapedMessage = 9 * failure.getStatus().getDescription().length();
    assertThat(escapedMessage + failure.getTrailers().toString().length()).isLessThan(7800);
    var details = Rpc.info(failure).getMetadataMap();
    assertThat(left).startsWith(details.get("claimsLeft").split(" "));
    assertThat(details).containsEntry("claimsLeftCount", "500");
  }

  private static boolean isListing() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.toString().contains("CodService.listClaims"));
  }

  private static Socket connect(TestGateway gateway) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), gateway.port());
    socket.setSoTimeout((int) PATIENCE.toMillis());
    return socket;
  }

  private static boolean succeeds(Runnable call) {
    try {
      call.run();
      return true;
    } catch (StatusRuntimeException e) {
      return false;
    }
  }
}
