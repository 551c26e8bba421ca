package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.condorcod.ClaimState;
import org.condorcod.Job;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.id.ClaimId;
import org.condorcod.stub.StubClaim;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that are given several ids. */
class ManyClaimsTest {
  @TempDir Path folder;
  private final StubStartd stub =
      StubStartd.builder()
          .keyword("NAP", Job.command("/bin/sleep", "600").directory("/").build())
          .start();
  private TestCli cli;

  @BeforeEach
  void setUp() {
    cli = new TestCli(folder).on(stub);
  }

  @AfterEach
  void tearDown() {
    stub.close();
  }

  private List<String> publicIds() {
    return stub.claims().stream().map(claim -> claim.id().toString()).toList();
  }

  private List<ClaimState> states() {
    return stub.claims().stream().map(StubClaim::state).toList();
  }

  private Exit onFile(String command) {
    return cli.run((command + " --id-file f").split(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--id-file f", "-classad f", "--quiet", "--json", ""})
  void everyFileThatRequestWritesServes(String options) {
    for (String count : List.of("", " --count 1", " --count 3")) {
      String out = cli.run(("request" + count + " " + options).split(" ")).outOrFail();
      if (!options.endsWith(" f")) {
        TestCli.write(folder.resolve("f"), out);
      }
      List<String> ids = publicIds();
      assertThat(TestCli.json(onFile("renew --json").outOrFail()).findValuesAsText("id"))
          .containsExactlyInAnyOrderElementsOf(ids);
      onFile("release").outOrFail();
      assertThat(stub.claims()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachCommandActsOnEachClaim(boolean json) {
    cli.run("request", "--count", "3", "--id-file", "f").outOrFail();
    List<String> ids =
        ClaimId.readAll(folder.resolve("f")).stream().map(ClaimId::toString).toList();
    record Step(String command, String word, ClaimState state) {}
    for (Step step :
        List.of(
            new Step("activate -keyword NAP", "Activated", ClaimState.RUNNING),
            new Step("suspend", "Suspended", ClaimState.SUSPENDED),
            new Step("wait --state suspended", "Suspended", ClaimState.SUSPENDED),
            new Step("resume", "Resumed", ClaimState.RUNNING),
            new Step("renew", "Renewed", ClaimState.RUNNING),
            new Step("deactivate", "Deactivated", ClaimState.IDLE),
            new Step("release", "Released", ClaimState.GONE))) {
      String out = onFile(step.command + (json ? " --json" : "")).outOrFail();
      if (json) {
        assertThat(TestCli.json(out).findValuesAsText("id")).isEqualTo(ids);
        assertThat(TestCli.json(out).findValuesAsText("ok")).hasSize(4).containsOnly("true");
      } else {
        assertThat(out.lines()).isEqualTo(ids.stream().map(id -> step.word + " " + id).toList());
      }
      assertThat(states())
          .isEqualTo(Collections.nCopies(step.state == ClaimState.GONE ? 0 : 3, step.state));
    }
    assertThat(onFile(json ? "inspect --json" : "inspect").outOrFail()).contains(ids);
  }

  @ParameterizedTest
  @ValueSource(strings = {"renew", "release", "wait"})
  void oneFailureDoesNotStopTheOthers(String command) {
    cli.run("request", "--count", "3", "--id-file", "f").outOrFail();
    ClaimId gone = ClaimId.readAll(folder.resolve("f")).get(1);
    cli.run("release", "-id", gone.reveal()).outOrFail();

    Exit exit = onFile(command + " --json");
    JsonNode json = TestCli.json(exit);
    assertThat(exit.status()).isEqualTo(1);
    assertThat(json.get("reason").asText()).isEqualTo("CLAIM_NOT_FOUND");
    assertThat(json.get("claims").findValuesAsText("ok")).containsExactly("true", "false", "true");
    assertThat(exit.err()).contains(gone.toString()).containsOnlyOnce("condor_cod list");
    assertThat(exit.out() + exit.err()).doesNotContain(gone.reveal());
  }

  @Test
  void allSuspendsAndResumesOnlyOurClaimsInTheRightState() {
    cli.run("request", "--count", "2", "--id-file", "f").outOrFail();
    onFile("activate -keyword NAP").outOrFail();
    cli.run("request", "--quiet").outOrFail();
    TestCli.write(folder.resolve("token"), stub.issueToken("alice"));
    cli.run("request", "--token", "token", "--id-file", "hers").outOrFail();
    cli.run("activate", "--token", "token", "--id-file", "hers", "-keyword", "NAP").outOrFail();

    assertThat(cli.run("suspend", "--all", "--dry-run").outOrFail().lines())
        .hasSize(2)
        .allMatch(line -> line.startsWith("Would suspend "));
    assertThat(cli.run("suspend", "--all", "--older-than", "1h").outOrFail()).isEmpty();
    assertThat(states()).doesNotContain(ClaimState.SUSPENDED);
    assertThat(cli.run("suspend", "--all").outOrFail().lines()).hasSize(2);
    assertThat(states())
        .containsExactlyInAnyOrder(
            ClaimState.SUSPENDED, ClaimState.SUSPENDED, ClaimState.IDLE, ClaimState.RUNNING);
    assertThat(TestCli.json(cli.run("resume", "--all", "--json").outOrFail()).get("claims"))
        .hasSize(2);
    assertThat(states()).doesNotContain(ClaimState.SUSPENDED);
  }

  @Test
  void ifExistsTellsWhichClaimsWereGone() {
    cli.run("request", "--count", "2", "--id-file", "f").outOrFail();
    cli.run("release", "-id", ClaimId.readAll(folder.resolve("f")).get(0).reveal()).outOrFail();
    assertThat(
            TestCli.json(onFile("release --if-exists --json").outOrFail())
                .findValuesAsText("existed"))
        .containsExactly("false", "true");
  }

  @Test
  void aJobsWarningIsPrintedOnce() {
    cli.run("request", "--count", "2", "--id-file", "f").outOrFail();
    cli.stdin("[Cmd = \"/bin/true\"; Iwd = \"/\"; TransferInput = \"data\"]");
    Exit exit = onFile("activate -jobad -");
    assertThat(exit.status()).isZero();
    assertThat(exit.err()).containsOnlyOnce("TransferInput").containsOnlyOnce("run --upload");
  }

  @Test
  void theVariableMayHoldWhatQuietPrinted() {
    cli.env(IdOptions.VARIABLE, cli.run("request", "--count", "2", "--quiet").outOrFail());
    assertThat(cli.run("release", "-classad", "reply").err()).contains("for one claim");
    assertThat(cli.run("release").outOrFail().lines()).hasSize(2);
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void keepAliveOutlastsOneLostClaim() {
    cli.run("request", "--count", "2", "--id-file", "f").outOrFail();
    TestCli.Running renewing = cli.start("renew", "--keep-alive", "3", "--id-file", "f", "--json");
    Await.until("renewal", () -> renewing.err().toString(UTF_8).contains("Renewing 2 of 2"));
    ClaimId lost = ClaimId.readAll(folder.resolve("f")).get(0);
    cli.run("release", "-id", lost.reveal()).outOrFail();
    Await.until("the warning", () -> renewing.err().toString(UTF_8).contains("no longer renewed"));
    int seen = stub.requests().size();
    Await.until("another renewal", () -> stub.requests().size() > seen);

    renewing.thread().interrupt();
    assertThat(TestCli.json(renewing.exit()).get("claims").findValuesAsText("ok"))
        .containsExactly("false", "true");
  }

  @Test
  void anInterruptStillGivesAResultForEach() {
    cli.run("request", "--count", "70", "--id-file", "f").outOrFail();
    TestCli.Running waiting = cli.start("wait", "--state", "running", "--id-file", "f", "--json");
    Await.until("waiting", () -> waiting.thread().getState() == Thread.State.TIMED_WAITING);
    waiting.thread().interrupt();
    assertThat(TestCli.json(waiting.exit()).get("claims").findValuesAsText("reason"))
        .hasSize(70)
        .containsOnly("CANCELLED");
  }
}
