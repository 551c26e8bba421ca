package org.condorcod.cli.gateway;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.condorcod.Target;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.proto.cod.v1.RenewClaimRequest;
import org.condorcod.proto.cod.v1.RequestClaimRequest;
import org.condorcod.stub.Fault;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Deadlines and cancellation reach the startd, and lose no claim. */
class DepartedCallerTest {
  private static final RequestClaimRequest ANY_SLOT = RequestClaimRequest.getDefaultInstance();
  private static final Duration FOR_EVER = Duration.ofHours(1);

  private final StubStartd stub = StubStartd.start();
  private final TestGateway gateway = new TestGateway(stub);
  private final Rpc rpc = gateway.rpc;

  @AfterEach
  void stop() {
    stub.close();
    gateway.close();
  }

  @Test
  void releasesAClaimGrantedAfterTheCallerCancelled() {
    requestWithItsReplyHeld(rpc).cancel(true);
    rpc.list(); // Behind the cancellation on the same connection.
    assertReleasedOnceGranted();
  }

  @Test
  void releasesAClaimGrantedAfterTheCallerHungUp() {
    Rpc leaver = Rpc.plain(gateway.server.address(), gateway.token);
    try (leaver) {
      assertThat(requestWithItsReplyHeld(leaver)).isNotDone();
    }
    Await.until("the connection's end", leaver.connection()::isTerminated);
    rpc.list();
    assertReleasedOnceGranted();
  }

  @Test
  void releasesAClaimGrantedAfterTheDeadline() {
    rpc.release(rpc.request().getClaimId());
    Future<?> request = requestWithItsReplyHeld(rpc.within(Duration.ofSeconds(2)));
    Await.until("the deadline", request::isDone);
    assertReleasedOnceGranted();
  }

  @Test
  void stopsOnlyOnceSuchAClaimIsReleased() {
    Future<?> request = requestWithItsReplyHeld(rpc);
    var stopped = CompletableFuture.runAsync(gateway.server::close);
    Await.until("the call to be cut off", request::isDone);
    assertThat(stopped).isNotDone();

    stub.clearFaults();
    stopped.join();
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void namesAClaimWhoseGrantWasLost() {
    stub.inject(Fault.closeBeforeReply().on("CA_REQUEST_CLAIM"));
    var info = Rpc.assertFails(Status.Code.UNKNOWN, Reason.OUTCOME_UNKNOWN, rpc::request);

    String left = stub.claims().get(0).id().toString();
    assertThat(info.getMetadataMap()).containsEntry("claimsLeft", left);
    assertThat(gateway.toldOperator).singleElement().asString().contains(left);
    assertThat(rpc.release(left)).isTrue();
  }

  @Test
  void cancellingHangsUpOnTheStartd() throws IOException {
    try (var mute = muteStartd();
        var patient = inFrontOf(mute)) {
      Future<?> renewal = patient.rpc.within(FOR_EVER).later().renewClaim(renewal(mute));
      try (Socket dialled = mute.accept()) {
        renewal.cancel(true);
        assertHangsUp(dialled);
      }
    }
  }

  @Test
  void theDeadlineHangsUpOnTheStartd() throws IOException {
    try (var mute = muteStartd();
        var patient = inFrontOf(mute)) {
      Rpc.codeOf(() -> patient.rpc.renew("")); // Connects.
      Rpc hasty = patient.rpc.within(Duration.ofSeconds(2));
      assertThat(Rpc.codeOf(() -> hasty.cod().renewClaim(renewal(mute))))
          .isEqualTo(DEADLINE_EXCEEDED);
      try (Socket dialled = mute.accept()) {
        assertHangsUp(dialled);
      }
    }
  }

  @Test
  void theServersTimeoutHoldsForAPatientCaller() throws IOException {
    try (var mute = muteStartd();
        var hasty = inFrontOf(mute, Duration.ofMillis(200))) {
      Rpc.assertFails(DEADLINE_EXCEEDED, Reason.TIMEOUT, hasty.rpc::request);
      Rpc.assertFails(DEADLINE_EXCEEDED, Reason.TIMEOUT, hasty.rpc::list);
    }
  }

  @Test
  void aWatchEndsWhenTheStartdGoes() {
    var watch = rpc.watch(rpc.request().getClaimId());
    watch.next();
    stub.inject(Fault.refuse(Fault.Phase.CONNECT).always());
    var failure = assertThrows(StatusRuntimeException.class, watch::next);
    // If the query got out before the reset came, the startd may have died of it.
    boolean sent = failure.getMessage().contains("died after");
    assertThat(failure.getStatus().getCode())
        .isEqualTo(sent ? Status.Code.UNKNOWN : Status.Code.UNAVAILABLE);
  }

  private Future<?> requestWithItsReplyHeld(Rpc caller) {
    stub.inject(Fault.stall(Fault.Phase.REPLY).on("CA_REQUEST_CLAIM"));
    Future<?> request = caller.later().requestClaim(ANY_SLOT);
    Await.until("the claim", () -> stub.claims().size() == 1);
    return request;
  }

  private void assertReleasedOnceGranted() {
    stub.clearFaults();
    Await.until("the claim's release", () -> stub.claims().isEmpty());
    assertThat(gateway.toldOperator).isEmpty();
  }

  private static ServerSocket muteStartd() throws IOException {
    var listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    listener.setSoTimeout((int) Await.PATIENCE.toMillis());
    return listener;
  }

  private TestGateway inFrontOf(ServerSocket startd) {
    return inFrontOf(startd, FOR_EVER);
  }

  private TestGateway inFrontOf(ServerSocket startd, Duration timeout) {
    Target target = Target.address(DaemonAddress.parse(address(startd)));
    return new TestGateway(stub.client(), target, timeout, ServerLimits.STANDARD);
  }

  private static String address(ServerSocket startd) {
    return "<127.0.0.1:" + startd.getLocalPort() + ">";
  }

  private static RenewClaimRequest renewal(ServerSocket startd) {
    return RenewClaimRequest.newBuilder().setClaimId(address(startd) + "#1#1#key").build();
  }

  private static void assertHangsUp(Socket dialled) throws IOException {
    dialled.setSoTimeout((int) Await.PATIENCE.toMillis());
    dialled.getInputStream().transferTo(OutputStream.nullOutputStream());
    assertThat(dialled.getInputStream().read()).isEqualTo(-1);
  }
}
