package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.ClaimState.GONE;
import static org.condorcod.ClaimState.IDLE;
import static org.condorcod.ClaimState.RUNNING;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.ClaimState;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The client's calls on many claims, and its listeners. */
class ManyClaimsTest {
  private final @AutoClose Sleeper sleeper = new Sleeper();
  private final @AutoClose StubStartd stub = StubStartd.start();
  private final @AutoClose CodClient cod = stub.client().timeout(Await.PATIENCE).build();
  private final Target target = Target.address(stub.address());
  private final ClaimRequest request = ClaimRequest.on(target);

  @Test
  void anErrorInTheProgressListenerLeavesNoClaim() {
    Spread spread =
        Spread.of(50)
            .reportingTo(
                granted -> {
                  throw new AssertionError("from the listener");
                });
    assertThat(assertThrows(AssertionError.class, () -> cod.request(request, spread)))
        .hasMessage("from the listener");
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void anErrorInALeaseListenerStopsNoOtherRenewal() {
    ClaimRequest leased = request.withLease(Duration.ofSeconds(30));
    Claim gone = cod.request(leased);
    cod.claim(gone.id()).release();
    var told = new AtomicBoolean();
    gone.keepAlive(
        (id, cause) -> {
          told.set(true);
          throw new AssertionError("from the listener");
        });
    Await.until("the listener to be called", told::get);

    Claim other = cod.request(leased).keepAlive((id, cause) -> {});
    Await.until(
        "a renewal of the other claim",
        () ->
            stub.requests().stream()
                .filter(sent -> sent.command().equals("CA_RENEW_LEASE_FOR_CLAIM"))
                .anyMatch(sent -> sent.ad().string("ClaimId").get().equals(other.id().reveal())));
  }

  @Test
  void keepAliveNeedsToKnowTheLease() {
    Claim claim = cod.request(request);
    assertThat(assertThrows(CodException.class, () -> claim.keepAlive((id, cause) -> {})).reason())
        .isEqualTo(Reason.INVALID_ARGUMENT);
    assertThat(claim.withLease(Duration.ofMinutes(1)).lease()).contains(Duration.ofMinutes(1));
  }

  @Test
  void eachClaimHasItsOwnOutcome() {
    List<Claim> claims = cod.request(request, Spread.of(3));
    claims.get(0).activate(sleeper.job());
    claims.get(2).activate(sleeper.job());
    sleeper.awaitAsleep(2);

    assertThat(cod.suspendAll(claims))
        .extracting(outcome -> outcome.failure().map(CodException::reason).orElse(null))
        .containsExactly(null, Reason.WRONG_STATE, null);
    sleeper.awaitStopped(true);
    assertThat(cod.resumeAll(claims)).filteredOn(o -> o.failure().isEmpty()).hasSize(2);
    sleeper.awaitStopped(false);
    assertThat(cod.releaseAll(claims, Vacate.FAST))
        .containsExactlyElementsOf(claims.stream().map(c -> Outcome.of(c.id())).toList());
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void listsOneOwnersClaims() {
    cod.request(request);
    try (CodClient other = stub.client().token(stub.issueToken("other")).build()) {
      ClaimId id = other.request(request).id();
      assertThat(cod.list(ClaimQuery.on(target).ownedBy("other@any.domain")))
          .extracting(ClaimInfo::id)
          .containsExactly(id);
    }
  }

  @Test
  void watchReportsEachChangeUntilTheClaimIsGone() {
    Claim claim = cod.request(request);
    List<ClaimState> seen = new ArrayList<>();
    claim.watch(
        info -> {
          seen.add(info.state());
          if (info.state() == IDLE) {
            claim.activate(sleeper.job());
          } else if (info.state() == RUNNING) {
            claim.release();
          }
        });
    assertThat(seen).containsExactly(IDLE, RUNNING, GONE);
  }
}
