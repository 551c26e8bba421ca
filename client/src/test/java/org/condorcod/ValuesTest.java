package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.junit.jupiter.api.Test;

class ValuesTest {
  private static final ClaimId ID = ClaimId.parse("<192.0.2.7:9618>#1700000000#3#00ff");

  /** No two of these are equal. */
  private static List<Object> values() {
    ClaimRequest request = ClaimRequest.on(Target.pool());
    ClaimQuery query = ClaimQuery.on(Target.pool());
    ClaimInfo info = ClaimInfo.of(ID, "slot1", "me", ClaimState.IDLE, Instant.EPOCH, Duration.ZERO);
    return List.of(
        Target.local(),
        Target.nearest(),
        Target.pool(),
        Target.pool().inPool("cm"),
        Target.name("slot1@host"),
        Target.address(ID.address()),
        request,
        request.withLease(Duration.ofMinutes(1)),
        request.requiring(Expr.parse("Memory > 1")),
        query,
        query.mine(),
        query.direct(),
        query.ownedBy("me"),
        query.inStates(Set.of(ClaimState.IDLE)),
        query.olderThan(Duration.ofHours(1)),
        Spread.of(3),
        Spread.of(3).atLeast(2),
        Program.of(List.of("true")),
        Program.of(List.of("true")).withEnvironment(Map.of("A", "b")),
        info,
        info.withJob("1.0", null),
        Outcome.of(ID),
        Outcome.of(ID).withExitStatus(7),
        Outcome.of(ID).withSlot("slot1"));
  }

  @Test
  void valuesMadeAlikeAreEqualAndNoOthers() {
    List<Object> again = values();
    for (Object value : values()) {
      assertThat(again).filteredOn(value::equals).singleElement().hasSameHashCodeAs(value);
      assertThat(value.toString()).doesNotContain("org.condorcod").doesNotContain("00ff");
    }
  }

  @Test
  void accessorsGiveWhatWasSet() {
    Target target = Target.name("slot1@host").inPool("cm");
    assertThat(target.startdName()).contains("slot1@host");
    assertThat(target.startdAddress()).isEmpty();
    assertThat(target.collectors()).contains("cm");
    assertThat(Target.address(ID.address()).startdAddress()).contains(ID.address());

    ClaimRequest request = ClaimRequest.on(target).withLease(Duration.ofMillis(2500));
    assertThat(request.target()).isEqualTo(target);
    assertThat(request.lease()).contains(Duration.ofSeconds(2));
    assertThat(request.requirements()).isEmpty();

    ClaimQuery query = ClaimQuery.on(target).ownedBy("me@pool.test").direct();
    assertThat(query.owner()).contains("me");
    assertThat(List.of(query.isDirect(), query.isMine())).containsExactly(true, false);
  }

  @Test
  void aCopyOfAFailureKeepsThePlaceThatFailed() {
    CodException copy =
        new CodException(Reason.TIMEOUT, "late")
            .withStartd("<192.0.2.7:9618>")
            .withNote("note")
            .withDaemonMessage("words")
            .withClaimsLeft(List.of());
    assertThat(copy.getStackTrace()[0].getClassName()).isEqualTo(ValuesTest.class.getName());
  }
}
