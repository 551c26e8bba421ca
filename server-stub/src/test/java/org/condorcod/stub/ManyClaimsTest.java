package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.ClaimState.GONE;
import static org.condorcod.ClaimState.IDLE;
import static org.condorcod.ClaimState.RUNNING;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.ClaimState;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Outcome;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.Vacate;
import org.condorcod.classad.Expr;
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
  void keepAliveFollowsAJobAdsShorterLease() {
    Claim claim = cod.request(request.withLease(Duration.ofHours(1))).keepAlive((id, cause) -> {});
    claim.activate(sleeper.job().toBuilder().set("JobLeaseDuration", Expr.of(3)).build());
    Await.until(
        "renewals for longer than that lease",
        () ->
            stub.requests().stream()
                    .filter(sent -> sent.command().equals("CA_RENEW_LEASE_FOR_CLAIM"))
                    .count()
                > 7);
    assertThat(claim.info().orElseThrow().hasJob()).isTrue();
  }

  @Test
  void aRenewalThatTellsAWatchdogTakesFewCommands() {
    stub.inject(Defect.LOSES_JOBS);
    Claim claim = cod.request(request.withLease(Duration.ofHours(1)));
    claim.activate(sleeper.job());
    int before = stub.requests().size();
    cod.claim(claim.id()).renew();
    assertThat(stub.requests().subList(before, stub.requests().size()))
        .hasSizeLessThanOrEqualTo(6)
        .anyMatch(sent -> sent.command().equals("CA_ACTIVATE_CLAIM"));
  }

  @Test
  void renewAllGivesAnOutcomeForEachClaimInOrder() {
    List<Claim> claims = cod.request(request.withLease(Duration.ofMinutes(1)), Spread.of(3));
    claims.get(1).release();
    List<Outcome> outcomes = cod.renewAll(claims);

    assertThat(outcomes).map(Outcome::id).isEqualTo(claims.stream().map(Claim::id).toList());
    assertThat(outcomes.get(0).orThrow()).isSameAs(outcomes.get(0));
    assertThat(outcomes.get(2).failure()).isEmpty();
    assertThat(assertThrows(CodException.class, outcomes.get(1)::orThrow).reason())
        .isEqualTo(Reason.CLAIM_NOT_FOUND);
    assertThat(stub.requests())
        .filteredOn(sent -> sent.command().equals("CA_RENEW_LEASE_FOR_CLAIM"))
        .map(sent -> sent.ad().string("ClaimId").get())
        .contains(claims.get(0).id().reveal(), claims.get(2).id().reveal());
  }

  @Test
  void deactivateAllEndsTheJobsAndKeepsTheClaims() {
    List<Claim> claims = cod.request(request, Spread.of(2));
    Job job = Job.command("/bin/sleep", "600").build();
    cod.forEach(claims, claim -> claim.activate(job)).forEach(Outcome::orThrow);
    assertThat(cod.list(ClaimQuery.on(target)))
        .map(ClaimInfo::state)
        .containsExactly(RUNNING, RUNNING);

    cod.deactivateAll(claims, Vacate.FAST).forEach(Outcome::orThrow);
    assertThat(cod.list(ClaimQuery.on(target))).map(ClaimInfo::state).containsExactly(IDLE, IDLE);
  }

  @Test
  void anInterruptEndsTheActionsUnderWayAndBeginsNoOther() {
    List<Claim> claims = Collections.nCopies(65, cod.request(request));
    Thread caller = Thread.currentThread();
    var begun = new AtomicInteger();
    List<Outcome> outcomes =
        cod.forEach(
            claims,
            claim -> {
              if (begun.incrementAndGet() == 64) {
                caller.interrupt();
              }
              claim.await(Set.of(GONE), Await.PATIENCE);
            });

    assertThat(Thread.interrupted()).isTrue();
    assertThat(begun).hasValue(64);
    assertThat(outcomes.get(64).failure().get())
        .hasFieldOrPropertyWithValue("reason", Reason.CANCELLED)
        .hasMessage("Interrupted before anything was sent.");
    assertThat(outcomes).hasSize(65).allMatch(outcome -> outcome.failure().isPresent());
  }

  @Test
  void anActionsOwnExceptionIsThrown() {
    List<Claim> claims = List.of(cod.request(request));
    assertThrows(
        IllegalStateException.class,
        () ->
            cod.forEach(
                claims,
                claim -> {
                  throw new IllegalStateException();
                }));
  }

  @Test
  void theIdsThatAFailureLeftHaveNoKeyAndReleaseTheClaims() {
    CodClient closed = stub.client().build();
    Claim claim = closed.request(request);
    closed.close();

    List<ClaimId> left = ClaimId.leftBy(assertThrows(CodException.class, claim::close));
    assertThat(left).containsExactly(claim.id().publicForm());
    cod.claim(left.get(0)).release();
    assertThat(stub.claims()).isEmpty();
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
