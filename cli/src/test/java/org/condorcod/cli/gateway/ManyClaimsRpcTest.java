package org.condorcod.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.ClaimState;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.proto.cod.v1.ClaimResult;
import org.condorcod.proto.cod.v1.ListClaimsRequest;
import org.condorcod.proto.cod.v1.ReleaseClaimsRequest;
import org.condorcod.proto.cod.v1.ResumeClaimsRequest;
import org.condorcod.proto.cod.v1.SuspendClaimsRequest;
import org.condorcod.stub.StubClaim;
import org.condorcod.stub.StubStartd;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ManyClaimsRpcTest {
  private final StubStartd stub = StubStartd.start();
  private final TestGateway gateway = new TestGateway(stub);
  private final Rpc rpc = gateway.rpc;
  private final List<String> ids =
      Stream.generate(() -> rpc.request().getClaimId()).limit(3).toList();

  @AfterEach
  void stop() {
    gateway.close();
    stub.close();
  }

  @Test
  void eachClaimHasItsOwnResult() {
    rpc.activate(ids.get(0), Rpc.command("/bin/sleep", "600"));
    rpc.activate(ids.get(2), Rpc.command("/bin/sleep", "600"));

    var suspend = SuspendClaimsRequest.newBuilder().addAllClaimIds(ids).build();
    List<ClaimResult> results = rpc.cod().suspendClaims(suspend).getResultsList();
    assertThat(results)
        .map(each -> each.getFailure().getReason())
        .containsExactly("", "WRONG_STATE", "");
    assertThat(results)
        .map(ClaimResult::getPublicId)
        .isEqualTo(ids.stream().map(ClaimId::hideKeys).toList());
    assertThat(stub.claims())
        .extracting(StubClaim::state)
        .containsExactlyInAnyOrder(ClaimState.SUSPENDED, ClaimState.IDLE, ClaimState.SUSPENDED);

    var resume = ResumeClaimsRequest.newBuilder().addAllClaimIds(ids).build();
    assertThat(rpc.cod().resumeClaims(resume).getResultsList())
        .map(ClaimResult::hasFailure)
        .containsExactly(false, true, false);
    assertThat(stub.claims())
        .extracting(StubClaim::state)
        .containsExactlyInAnyOrder(ClaimState.RUNNING, ClaimState.IDLE, ClaimState.RUNNING);

    rpc.release(ids.get(1));
    var release = ReleaseClaimsRequest.newBuilder().addAllClaimIds(ids).setFast(true).build();
    assertThat(rpc.cod().releaseClaims(release).getResultsList())
        .map(ClaimResult::hasFailure)
        .containsExactly(false, false, false);
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void aMalformedIdStopsTheCallBeforeAnythingIsSent() {
    var release = ReleaseClaimsRequest.newBuilder().addAllClaimIds(ids).addClaimIds("x").build();
    Rpc.assertFails(
        Status.Code.INVALID_ARGUMENT, Reason.INVALID_ID, () -> rpc.cod().releaseClaims(release));
    assertThat(stub.claims()).hasSize(3);
  }

  @Test
  void listsByOwner() {
    assertThat(rpc.list(ListClaimsRequest.newBuilder().setOwner(stub.user()))).hasSize(3);
    assertThat(rpc.list(ListClaimsRequest.newBuilder().setOwner("alice"))).isEmpty();
  }
}
