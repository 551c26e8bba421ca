package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Finding;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** On a startd whose starters kill one another, no job is started beside another. */
class SharedSlotsTest {
  private final @AutoClose Sleeper sleeper = new Sleeper();
  private final @AutoClose StubStartd stub =
      StubStartd.builder().sharedPort().setting("CGROUP_ALL_DAEMONS", "true").start();
  private final @AutoClose CodClient cod = stub.client().timeout(Await.PATIENCE).build();
  private final ClaimRequest anySlot = ClaimRequest.on(Target.address(stub.address()));
  private final ClaimRequest slot1 = anySlot.requiring(Expr.parse("SlotID == 1"));

  private long activations() {
    return stub.requests().stream()
        .filter(sent -> sent.command().equals("CA_ACTIVATE_CLAIM"))
        .count();
  }

  @Test
  void activateAndRunRefuseASlotThatHasAJob() {
    Claim first = cod.request(slot1);
    Claim second = cod.request(slot1);
    first.activate(sleeper.job());

    CodException refusal = assertThrows(CodException.class, () -> second.activate(sleeper.job()));
    assertThat(refusal.detail()).contains(Detail.WOULD_KILL_A_JOB);
    assertThat(refusal).hasMessageContaining("STARTD.CGROUP_ALL_DAEMONS = false");
    Outcome run = cod.run(slot1, Program.of("true").inScratchFolder());
    assertThat(run.failure().orElseThrow().detail()).contains(Detail.WOULD_KILL_A_JOB);
    assertThat(activations()).isEqualTo(1);
    assertThat(stub.claims()).hasSize(2);

    first.deactivate();
    second.activate(sleeper.job());
    assertThat(activations()).isEqualTo(2);
  }

  @Test
  void ofManyThreadsOnlyOneStartsAJob() {
    List<Claim> claims = cod.request(slot1, Spread.of(8));
    assertThat(cod.forEach(claims, claim -> claim.activate(sleeper.job())))
        .filteredOn(outcome -> outcome.failure().isEmpty())
        .hasSize(1);
    assertThat(activations()).isEqualTo(1);
  }

  @Test
  void doctorRefusesItsJobToo() {
    cod.request(anySlot, Spread.of(2)).forEach(claim -> claim.activate(sleeper.job()));
    assertThat(cod.diagnoseWithJob(anySlot.target()))
        .last()
        .satisfies(
            finding -> {
              assertThat(finding.level()).isEqualTo(Finding.Level.PROBLEM);
              assertThat(finding.advice().orElseThrow())
                  .contains("STARTD.CGROUP_ALL_DAEMONS = false");
            });
    assertThat(activations()).isEqualTo(2);
    assertThat(stub.claims()).hasSize(2);
  }
}
