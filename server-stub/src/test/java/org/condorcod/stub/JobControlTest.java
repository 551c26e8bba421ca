package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.List;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.ClaimState;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.condorcod.testing.Processes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which way the client takes to a job, on startds of kinds that we have no real one of. */
class JobControlTest {
  private final @AutoClose Sleeper sleeper = new Sleeper();
  private @AutoClose StubStartd stub;
  private @AutoClose CodClient cod;

  private Claim start(StubStartd.Builder builder, Defect... defects) {
    stub = builder.start();
    List.of(defects).forEach(stub::inject);
    cod = stub.client().grace(Duration.ofMillis(200)).timeout(Await.PATIENCE).build();
    return cod.request(ClaimRequest.on(Target.address(stub.address())));
  }

  private static StubStartd.Builder silentOnJobControl(String version) {
    return StubStartd.builder()
        .version(version)
        .attribute("CODJobControlWorks", Expr.parse("undefined"));
  }

  private List<String> commandsOn(Claim claim) {
    return stub.requests().stream()
        .filter(request -> request.ad().string("ClaimId").orElse("").equals(claim.id().reveal()))
        .map(
            request ->
                request.command() + request.ad().string("VacateType").map(" "::concat).orElse(""))
        .toList();
  }

  private long claimsRequested() {
    return stub.requests().stream().filter(r -> r.command().equals("CA_REQUEST_CLAIM")).count();
  }

  private void cycle(Claim claim) {
    claim.activate(sleeper.job());
    sleeper.awaitAsleep(1);
    claim.suspend();
    sleeper.awaitStopped(true);
    claim.resume();
    sleeper.awaitStopped(false);
    claim.release();
    assertThat(sleeper.processes()).isEmpty();
    assertThat(stub.claims()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"8.8.3, 1", "26.0.0, 2"})
  void soundStartdGetsThePlainCommandsAndAtMostOneProbe(String version, int claims) {
    Claim claim = start(silentOnJobControl(version));
    cycle(claim);
    assertThat(commandsOn(claim)).containsSubsequence("CA_SUSPEND_CLAIM", "CA_RESUME_CLAIM");
    assertThat(claimsRequested()).isEqualTo(claims);
  }

  @ParameterizedTest
  @ValueSource(strings = {"23.9.6", "26.0.0"})
  void faultyStartdNeverGetsThePlainResume(String version) {
    Claim claim = start(silentOnJobControl(version), Defect.LOSES_JOBS);
    cycle(claim);
    assertThat(commandsOn(claim)).contains("CA_SUSPEND_CLAIM").doesNotContain("CA_RESUME_CLAIM");
  }

  @Test
  void jobThatIgnoresTermGetsTheFastCommandAfterTheGrace() {
    Claim claim = start(StubStartd.builder());
    claim.activate(sleeper.script("trap '' TERM; nap"));
    sleeper.awaitAsleep(1);
    assertThat(claim.release().string("LastClaimState")).contains("Running");
    assertThat(sleeper.processes()).isEmpty();
    assertThat(commandsOn(claim)).endsWith("CA_RELEASE_CLAIM GRACEFUL", "CA_RELEASE_CLAIM FAST");
  }

  @Test
  void hiddenJobKeepsItsClaim() {
    Claim claim = start(StubStartd.builder(), Defect.LOSES_JOBS, Defect.HIDES_PROCESSES);
    assertCannotSignal(claim, "hidden");
  }

  @Test
  void windowsJobKeepsItsClaim() {
    Claim claim =
        start(StubStartd.builder().attribute("OpSys", Expr.of("WINDOWS")), Defect.LOSES_JOBS);
    assertCannotSignal(claim, "WINDOWS");
  }

  private void assertCannotSignal(Claim claim, String why) {
    claim.activate(sleeper.job());
    sleeper.awaitAsleep(1);
    for (Runnable command : List.<Runnable>of(claim::suspend, claim::release)) {
      CodException failure = assertThrows(CodException.class, command::run);
      assertThat(failure.reason()).isEqualTo(Reason.JOB_CONTROL_FAILED);
      assertThat(failure).hasMessageContaining(why);
    }
    assertThat(stub.claims()).extracting(StubClaim::state).containsExactly(ClaimState.RUNNING);
    assertThat(sleeper.processes()).isNotEmpty().noneMatch(Processes::isStopped);
  }

  @Test
  void idWithoutSockIsSentUnchangedToTheStartdBehindThePort() {
    Claim claim = start(StubStartd.builder().sharedPort(), Defect.IDS_WITHOUT_SOCK);
    String id = claim.id().reveal();
    assertThat(id).doesNotContain("sock=");
    cod.claim(ClaimId.parse(id)).release();
    assertThat(commandsOn(claim)).containsExactly("CA_RELEASE_CLAIM GRACEFUL");
    assertThat(stub.claims()).isEmpty();
  }
}
