package org.condorcod.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.classad.Expr;
import org.condorcod.proto.cod.v1.BatchImpact;
import org.condorcod.proto.cod.v1.ListSlotsRequest;
import org.condorcod.proto.cod.v1.RequestClaimRequest;
import org.condorcod.proto.cod.v1.Slot;
import org.condorcod.stub.StubStartd;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SlotsRpcTest {
  private final @AutoClose StubStartd stub =
      StubStartd.builder()
          .slots(3)
          .slotAttribute(3, "State", Expr.of("Claimed"))
          .slotAttribute(3, "Activity", Expr.of("Busy"))
          .slotAttribute(3, "RemoteUser", Expr.of("carol@stub.test"))
          .start();
  private final @AutoClose TestGateway gateway = new TestGateway(stub);

  @Test
  void listsSlotsInTheOrderOfRequests() {
    List<Slot> slots = new ArrayList<>();
    gateway
        .rpc
        .cod()
        .listSlots(ListSlotsRequest.newBuilder().setRank("SlotID").build())
        .forEachRemaining(each -> slots.add(each.getSlot()));
    assertThat(slots)
        .extracting(Slot::getName, Slot::getFreeCpus, Slot::getImpact, Slot::getBatchUsersCount)
        .containsExactly(
            tuple("slot2@localhost", 1, BatchImpact.BATCH_IMPACT_NONE, 0),
            tuple("slot1@localhost", 1, BatchImpact.BATCH_IMPACT_NONE, 0),
            tuple("slot3@localhost", 0, BatchImpact.BATCH_IMPACT_SUSPENDS_JOB, 1));

    var request = RequestClaimRequest.newBuilder().setRank("SlotID").setFreeOnly(true);
    assertThat(gateway.rpc.cod().requestClaim(request.build()).getSlot())
        .isEqualTo("slot2@localhost");
    assertThatThrownBy(() -> gateway.rpc.cod().requestClaim(request.setCpus(2).build()))
        .hasMessageContaining("FAILED_PRECONDITION")
        .hasMessageContaining("2 free cores");
  }
}
