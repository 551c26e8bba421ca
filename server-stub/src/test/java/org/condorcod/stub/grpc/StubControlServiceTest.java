package org.condorcod.stub.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Duration;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Target;
import org.condorcod.proto.cod.v1.ClaimState;
import org.condorcod.proto.stub.v1.Action;
import org.condorcod.proto.stub.v1.AdvanceClockRequest;
import org.condorcod.proto.stub.v1.ClearFaultsRequest;
import org.condorcod.proto.stub.v1.Defect;
import org.condorcod.proto.stub.v1.DescribeRequest;
import org.condorcod.proto.stub.v1.DescribeSlotRequest;
import org.condorcod.proto.stub.v1.InjectDefectRequest;
import org.condorcod.proto.stub.v1.InjectFaultRequest;
import org.condorcod.proto.stub.v1.IssueTokenRequest;
import org.condorcod.proto.stub.v1.ListClaimsRequest;
import org.condorcod.proto.stub.v1.ListClaimsResponse;
import org.condorcod.proto.stub.v1.ListRequestsRequest;
import org.condorcod.proto.stub.v1.ListRequestsResponse;
import org.condorcod.proto.stub.v1.Phase;
import org.condorcod.proto.stub.v1.RestartRequest;
import org.condorcod.proto.stub.v1.StubServiceGrpc;
import org.condorcod.stub.StubStartd;
import org.condorcod.stub.internal.StubLimits;
import org.condorcod.stub.junit.StubStartdExtension;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(StubStartdExtension.class)
@SuppressWarnings("CheckReturnValue") // Most replies are empty.
class StubControlServiceTest {
  private Server server;
  private ManagedChannel channel;
  private StubServiceGrpc.StubServiceBlockingStub control;
  private ClaimRequest request;

  @BeforeEach
  void serve(StubStartd stub) throws IOException {
    String name = InProcessServerBuilder.generateName();
    server =
        InProcessServerBuilder.forName(name)
            .addService(new StubControlService(stub))
            .build()
            .start();
    channel = InProcessChannelBuilder.forName(name).build();
    control = StubServiceGrpc.newBlockingStub(channel);
    request = ClaimRequest.on(Target.address(stub.address()));
  }

  @AfterEach
  void stop() {
    channel.shutdownNow();
    server.shutdownNow();
  }

  @Test
  void showsClaimsAndRequestsWithKeysOnlyWhenAsked(StubStartd stub) {
    String token =
        control.issueToken(IssueTokenRequest.newBuilder().setUser("bob").build()).getToken();
    try (CodClient bob = stub.client().token(token).build();
        Claim claim = bob.request(request)) {
      claim.activate(Job.command("/bin/sleep", "600").build());
      String id = claim.id().reveal();
      String key = id.substring(id.lastIndexOf('#') + 1);

      ListClaimsResponse shown = claims(false).get(0);
      assertThat(shown.getClaimId()).isEqualTo(claim.id().toString());
      assertThat(shown.getOwner()).isEqualTo("bob");
      assertThat(shown.getState()).isEqualTo(ClaimState.CLAIM_STATE_RUNNING);
      assertThat(shown.getPidsList())
          .containsExactly(stub.claims().get(0).processes().get(0).pid());
      assertThat(requests(false))
          .map(ListRequestsResponse::getCommand)
          .contains("CA_ACTIVATE_CLAIM");
      for (boolean reveal : new boolean[] {false, true}) {
        assertThat(claims(reveal).toString().contains(key)).isEqualTo(reveal);
        assertThat(requests(reveal).toString().contains(key)).isEqualTo(reveal);
      }
    }
  }

  @Test
  void tellsWhetherABatchJobWouldBeSuspended(CodClient cod) {
    try (Claim claim = cod.request(request)) {
      assertThat(batchJobIsSuspended("slot1")).isFalse();
      claim.activate(Job.command("/bin/sleep", "600").build());
      assertThat(batchJobIsSuspended("slot1")).isTrue();
      assertThat(batchJobIsSuspended("slot2")).isFalse();
    }
    assertThatThrownBy(() -> batchJobIsSuspended("")).hasMessageStartingWith("INVALID_ARGUMENT");
  }

  private boolean batchJobIsSuspended(String slot) {
    DescribeSlotRequest which = DescribeSlotRequest.newBuilder().setSlot(slot).build();
    return control.describeSlot(which).getBatchJobSuspended();
  }

  @Test
  void advancesTheClockAndRestarts(StubStartd stub, CodClient cod) {
    cod.request(request);
    cod.request(request.withLease(java.time.Duration.ofHours(1)));
    long leaseEnd = claims(false).get(1).getLeaseEnd().getSeconds();

    assertThat(control.advanceClock(advance(3600)).getNow().getSeconds())
        .isGreaterThanOrEqualTo(leaseEnd);
    assertThat(claims(false)).map(ListClaimsResponse::hasLeaseEnd).containsExactly(false);
    control.restart(RestartRequest.getDefaultInstance());
    assertThat(claims(false)).isEmpty();
    assertThat(control.describe(DescribeRequest.getDefaultInstance()).getAddress())
        .isEqualTo(stub.address().toString());
  }

  @Test
  void injectsAndClearsFaults(CodClient cod) {
    control.injectDefect(
        InjectDefectRequest.newBuilder().setDefect(Defect.DEFECT_IDS_WITHOUT_SOCK).build());
    assertThat(cod.request(request).id().address().toString()).doesNotContain("?");
    control.injectFault(refusal().setCommand("CA_REQUEST_CLAIM").setAlways(true).build());
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> cod.request(request)).hasMessageContaining("told to refuse");
    }
    control.clearFaults(ClearFaultsRequest.getDefaultInstance());
    assertThat(cod.request(request).id().address().toString()).contains("?");
  }

  @Test
  void rejectsBadFieldsAndTooManyFaults() {
    List<Runnable> mistakes =
        List.of(
            () -> control.injectFault(refusal().clearAction().build()),
            () -> control.injectFault(refusal().setPhaseValue(99).build()),
            () -> control.injectFault(refusal().setAction(Action.ACTION_DROP_REPLY).build()),
            () -> control.injectFault(refusal().setCommand("release").build()),
            () -> control.injectFault(refusal().setTimes(0).build()),
            () -> control.injectDefect(InjectDefectRequest.getDefaultInstance()),
            () -> control.issueToken(IssueTokenRequest.getDefaultInstance()),
            () -> control.advanceClock(advance(Long.MAX_VALUE)));
    mistakes.forEach(
        call -> assertThatThrownBy(call::run).hasMessageStartingWith("INVALID_ARGUMENT: "));

    for (int i = 0; i < StubLimits.FAULTS; i++) {
      control.injectFault(refusal().build());
    }
    assertThatThrownBy(() -> control.injectFault(refusal().build()))
        .hasMessageStartingWith("RESOURCE_EXHAUSTED: ");
  }

  private static InjectFaultRequest.Builder refusal() {
    return InjectFaultRequest.newBuilder()
        .setAction(Action.ACTION_REFUSE)
        .setPhase(Phase.PHASE_REQUEST);
  }

  private static AdvanceClockRequest advance(long seconds) {
    return AdvanceClockRequest.newBuilder()
        .setBy(Duration.newBuilder().setSeconds(seconds))
        .build();
  }

  private List<ListClaimsResponse> claims(boolean reveal) {
    return all(control.listClaims(ListClaimsRequest.newBuilder().setRevealKeys(reveal).build()));
  }

  private List<ListRequestsResponse> requests(boolean reveal) {
    return all(
        control.listRequests(ListRequestsRequest.newBuilder().setRevealKeys(reveal).build()));
  }

  private static <T> List<T> all(Iterator<T> stream) {
    List<T> messages = new ArrayList<>();
    stream.forEachRemaining(messages::add);
    return messages;
  }
}
