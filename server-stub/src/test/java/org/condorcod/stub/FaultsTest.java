package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.condorcod.stub.RawClient.reply;
import static org.condorcod.stub.RawClient.succeeded;

import java.time.Duration;
import org.condorcod.Claim;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.stub.Fault.Phase;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsTest {
  @AutoClose private final StubStartd stub = StubStartd.builder().sharedPort().start();
  @AutoClose private final RawClient cod = RawClient.of(stub);

  @ParameterizedTest
  @EnumSource
  void closesAfterDoingWhatThePhaseSays(Phase phase) {
    stub.inject(Fault.close(phase).always());
    assertThatThrownBy(cod::request).isInstanceOf(CodException.class);
    assertGotAsFarAs(phase);
    stub.clearFaults();
    succeeded(cod.request());
  }

  @ParameterizedTest
  @EnumSource
  void refusesAsFitsThePhase(Phase phase) {
    stub.inject(Fault.refuse(phase).always());
    switch (phase) {
      case CONNECT -> assertThatThrownBy(cod::request).isInstanceOf(CodException.class);
      case HANDSHAKE -> assertFails(cod::request, Reason.NOT_AUTHORIZED);
      default -> assertThat(cod.request().string("Result")).contains("Failure");
    }
    assertGotAsFarAs(phase);
  }

  @ParameterizedTest
  @EnumSource
  void stallsForLongerThanAClientWaits(Phase phase) {
    stub.inject(Fault.stall(phase).always());
    try (CodClient hasty = stub.client().timeout(Duration.ofMillis(300)).build()) {
      assertFails(() -> hasty.list(ClaimQuery.on(target())), Reason.TIMEOUT);
    }
  }

  @Test
  void goesOnWhenAStallIsCleared() {
    String id = cod.claim();
    stub.inject(Fault.stall(Phase.REQUEST).on("CA_RELEASE_CLAIM"));
    Connection release = cod.begin("RELEASE", id);
    Await.until("the request to arrive", () -> stub.requests().size() == 2);
    assertThat(release.channel().awaitInput(Duration.ofMillis(200))).isFalse();
    assertThat(cod.state(id)).isEqualTo("Idle");
    stub.clearFaults();
    succeeded(reply(release));
  }

  @Test
  void dropsTheReplyOfACommandThatTookEffect() {
    String id = cod.claim();
    stub.inject(Fault.dropReply().on("CA_RELEASE_CLAIM"));
    try (Connection release = cod.begin("RELEASE", id)) {
      cod.awaitState(id, "Gone");
      assertThat(release.channel().awaitInput(Duration.ofMillis(200))).isFalse();
    }
  }

  @Test
  void strikesOnlyItsCommandAndOnlySoOften() {
    stub.inject(Fault.refuse(Phase.REQUEST).on("CA_RENEW_LEASE_FOR_CLAIM").times(2));
    String id = cod.claim();
    for (String result : new String[] {"Failure", "Failure", "Success"}) {
      assertThat(cod.send("RENEW", id).string("Result")).contains(result);
    }
  }

  @Test
  void rejectsAFaultThatCouldNeverStrike() {
    assertFails(() -> Fault.dropReply().on("RELEASE"), Reason.INVALID_ARGUMENT);
    assertFails(() -> Fault.dropReply().on("DC_NOP_READ"), Reason.INVALID_ARGUMENT);
    assertFails(() -> Fault.close(Phase.HANDSHAKE).on("CA_RELEASE_CLAIM"), Reason.INVALID_ARGUMENT);
    assertFails(() -> Fault.close(Phase.CONNECT).on("CA_AUTH_CMD"), Reason.INVALID_ARGUMENT);
    assertFails(() -> Fault.dropReply().times(0), Reason.INVALID_ARGUMENT);
  }

  @Test
  void comparesFaultsByValue() {
    Fault fault = Fault.closeBeforeReply().on("STARTER_PEEK").times(2);
    Fault same = Fault.close(Phase.REPLY).times(2).on("STARTER_PEEK");
    assertThat(fault)
        .isEqualTo(same)
        .hasSameHashCodeAs(same)
        .isNotIn(
            fault.always(),
            fault.on("START_SSHD"),
            Fault.close(Phase.REQUEST).on("STARTER_PEEK").times(2),
            Fault.dropReply().on("STARTER_PEEK").times(2));
  }

  @Test
  void forgetsClaimsAndSessionsInARestart() {
    String before = cod.claim();
    stub.inject(Fault.restart(Phase.REQUEST));
    try (RawClient other = RawClient.of(stub)) {
      assertFails(() -> other.send("RENEW", before), Reason.CONNECTION_LOST);
    }
    assertThat(stub.claims()).isEmpty();

    ClaimId after = ClaimId.parse(cod.claim());
    assertThat(after.birthdate()).isAfter(ClaimId.parse(before).birthdate());
    assertThat(after.sequence()).isEqualTo(ClaimId.parse(before).sequence());
    assertThat(stub.requests()).map(RecordedRequest::resumed).containsExactly(false, false, false);
  }

  @Test
  void handsOutIdsWithoutSock() {
    stub.inject(Defect.IDS_WITHOUT_SOCK);
    ClaimId id = ClaimId.parse(cod.claim());
    assertThat(id.address()).hasToString("<" + stub.collector() + ">");
    try (CodClient client = stub.client().build()) {
      client.claim(id).release();
    }
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void hidesProcessesFromASecondClaim() {
    stub.inject(Defect.LOSES_JOBS);
    stub.inject(Defect.HIDES_PROCESSES);
    try (Sleeper sleeper = new Sleeper();
        CodClient client = stub.client().build()) {
      Claim claim = client.request(ClaimRequest.on(target()));
      claim.activate(sleeper.job());
      sleeper.awaitAsleep(1);
      assertFails(claim::release, Reason.JOB_CONTROL_FAILED);
      assertThat(sleeper.processes()).hasSize(1);
    }
  }

  private Target target() {
    return Target.address(stub.address());
  }

  private void assertGotAsFarAs(Phase phase) {
    assertThat(stub.requests()).hasSize(phase.compareTo(Phase.REQUEST) >= 0 ? 1 : 0);
    assertThat(stub.claims()).hasSize(phase == Phase.REPLY ? 1 : 0);
  }

  static void assertFails(Runnable call, Reason reason) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            CodException.class, e -> assertThat(e.reason()).as("%s", e).isEqualTo(reason));
  }
}
