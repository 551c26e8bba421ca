package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.condorcod.Claim;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.ClaimState;
import org.condorcod.CodClient;
import org.condorcod.LeaseListener;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.stub.Fault.Phase;
import org.condorcod.stub.junit.StubStartdExtension;
import org.condorcod.testing.Await;
import org.condorcod.testing.Slow;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.Executable;

/** The client settles a lost reply by looking, and loses no claim when a step fails. */
@ExtendWith(StubStartdExtension.class)
@Slow
class LostRepliesTest {
  private static final String REQUEST = "CA_REQUEST_CLAIM";
  private static final String RELEASE = "CA_RELEASE_CLAIM";

  private StubStartd stub;
  private CodClient cod;
  private ClaimRequest request;

  @BeforeEach
  void start(StubStartd stub, CodClient cod) {
    this.stub = stub;
    this.cod = cod;
    request = ClaimRequest.on(Target.address(stub.address()));
  }

  private static CodException fails(Reason reason, Executable call) {
    CodException failure = assertThrows(CodException.class, call);
    assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
    return failure;
  }

  private long received(String command) {
    return stub.requests().stream().filter(r -> r.command().equals(command)).count();
  }

  @Test
  void lostGrantIsNamedAndLeftAlone() {
    try (CodClient sameUser = stub.client().build();
        CodClient otherUser = stub.client().token(stub.issueToken("other")).build()) {
      sameUser.request(request);
      stub.advance(Duration.ofHours(1));
      otherUser.request(request);
      cod.request(request);
    }
    List<StubClaim> before = stub.claims();
    stub.inject(Fault.closeBeforeReply().on(REQUEST));

    CodException failure = fails(Reason.OUTCOME_UNKNOWN, () -> cod.request(request));

    assertThat(received(REQUEST)).isEqualTo(4);
    assertThat(stub.claims()).hasSize(4);
    assertThat(failure.claimsLeft()).hasSize(1);
    assertThat(failure).hasMessageContaining(failure.claimsLeft().get(0));
    cod.claim(ClaimId.parse(failure.claimsLeft().get(0))).release();
    assertThat(stub.claims()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void silenceLeavesTimeToLook() {
    cod.request(request).release();
    stub.inject(Fault.dropReply().on(REQUEST));
    CodException failure =
        fails(
            Reason.OUTCOME_UNKNOWN, () -> cod.withTimeout(Duration.ofSeconds(4)).request(request));
    assertThat(failure.claimsLeft()).containsExactly(stub.claims().get(0).id().toString());
  }

  @Test
  void commandThatNeverTookEffectSaysSo() {
    stub.inject(Fault.close(Phase.REQUEST).on(REQUEST));
    assertThat(fails(Reason.CONNECTION_LOST, () -> cod.request(request)).claimsLeft()).isEmpty();

    Claim claim = cod.request(request);
    stub.inject(Fault.close(Phase.REQUEST).on(RELEASE));
    assertThat(fails(Reason.CONNECTION_LOST, claim::release).claimsLeft())
        .containsExactly(claim.id().toString());
    assertThat(received(RELEASE)).isEqualTo(1);
  }

  @Test
  void commandsThatTookEffectSucceedWithoutBeingRepeated() {
    List<String> commands =
        List.of(
            "CA_ACTIVATE_CLAIM",
            "CA_SUSPEND_CLAIM",
            "CA_RESUME_CLAIM",
            "CA_DEACTIVATE_CLAIM",
            RELEASE);
    commands.forEach(command -> stub.inject(Fault.closeBeforeReply().on(command)));
    try (Sleeper sleeper = new Sleeper()) {
      Claim claim = cod.request(request);
      claim.activate(sleeper.job());
      sleeper.awaitAsleep(1);
      claim.suspend();
      assertThat(stub.claims()).extracting(StubClaim::state).containsExactly(ClaimState.SUSPENDED);
      claim.resume();
      claim.deactivate();
      assertThat(sleeper.processes()).isEmpty();
      claim.release();
    }
    assertThat(stub.claims()).isEmpty();
    assertThat(commands).allMatch(command -> received(command) == 1);
  }

  @Test
  void unansweredReleaseOfJobIsSettledWhileTheConnectionIsOpen() {
    stub.inject(Fault.dropReply().on(RELEASE));
    try (Sleeper sleeper = new Sleeper();
        CodClient brisk = stub.client().grace(Duration.ofMillis(300)).build()) {
      Claim claim = brisk.request(request);
      claim.activate(sleeper.job());
      sleeper.awaitAsleep(1);
      assertThat(claim.release().string("LastClaimState")).contains("Running");
      assertThat(sleeper.processes()).isEmpty();
    }
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void oneFailedReleaseDoesNotStopTheOthers() {
    cod.request(request, Spread.of(3));
    stub.inject(Fault.refuse(Phase.REQUEST).on(RELEASE));
    List<Outcome> outcomes = cod.releaseAll(ClaimQuery.on(Target.pool()), Vacate.GRACEFUL);
    assertThat(outcomes).hasSize(3);
    assertThat(outcomes.stream().filter(o -> o.failure().isPresent()).map(Outcome::id))
        .containsExactly(stub.claims().get(0).id());
  }

  @Test
  void eachCopyOfRunGetsItsOwnResult() {
    stub.inject(Fault.refuse(Phase.REQUEST).on("CA_ACTIVATE_CLAIM"));
    stub.inject(Fault.refuse(Phase.REQUEST).on(RELEASE));
    List<Outcome> outcomes = cod.run(request, Spread.of(3), Program.of(List.of("true")));
    assertThat(outcomes).filteredOn(o -> o.exitStatus().isPresent()).hasSize(2);
    assertThat(
            outcomes.stream()
                .flatMap(o -> o.failure().stream())
                .flatMap(e -> e.claimsLeft().stream()))
        .containsExactlyElementsOf(stub.claims().stream().map(c -> c.id().toString()).toList())
        .hasSize(1);
  }

  @Test
  void spreadThatFailsReleasesWhatItGotAndNamesWhatItLost() {
    stub.inject(Fault.closeBeforeReply().on(REQUEST));
    CodException failure = fails(Reason.OUTCOME_UNKNOWN, () -> cod.request(request, Spread.of(8)));
    assertThat(stub.claims()).hasSize(1);
    assertThat(failure.claimsLeft()).containsExactly(stub.claims().get(0).id().toString());
  }

  @Test
  void spreadIsAllOrNothingUnlessToldOtherwise() {
    stub.inject(Fault.refuse(Phase.REQUEST).on(REQUEST));
    assertThat(fails(Reason.REFUSED, () -> cod.request(request, Spread.of(8))).claimsLeft())
        .isEmpty();
    assertThat(stub.claims()).isEmpty();

    stub.inject(Fault.refuse(Phase.REQUEST).on(REQUEST).times(2));
    assertThat(cod.request(request, Spread.of(8).atLeast(6))).hasSize(6);
    assertThat(stub.claims()).hasSize(6);
  }

  @Test
  void listenerTellsUnreachableFromGone() {
    List<String> heard = new CopyOnWriteArrayList<>();
    Duration lease = Duration.ofSeconds(9);
    Claim claim = cod.request(request.withLease(lease));
    stub.inject(Fault.close(Phase.CONNECT).always());
    claim.keepAlive(
        lease,
        new LeaseListener() {
          @Override
          public void unreachable(ClaimId id, CodException cause) {
            heard.add("unreachable");
          }

          @Override
          public void gone(ClaimId id, CodException cause) {
            heard.add(cause.reason() + " " + cause.getMessage());
          }
        });
    Await.until("the outage to be told", () -> heard.size() == 1);
    stub.restart();
    stub.clearFaults();
    Await.until("the loss to be told", () -> heard.size() == 2);
    assertThat(heard.get(0)).isEqualTo("unreachable");
    assertThat(heard.get(1)).startsWith("CLAIM_NOT_FOUND").contains("has restarted");
  }
}
