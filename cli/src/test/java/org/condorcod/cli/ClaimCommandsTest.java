package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.condorcod.ClaimState;
import org.condorcod.Job;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.id.ClaimId;
import org.condorcod.stub.Defect;
import org.condorcod.stub.Fault;
import org.condorcod.stub.StubClaim;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is new in the commands on claims. {@link OriginalCallsTest} has what is old. */
class ClaimCommandsTest {
  @TempDir Path folder;
  private final StubStartd stub =
      StubStartd.builder()
          .sharedPort()
          .keyword("NAP", Job.command("/bin/sleep", "600").directory("/").build())
          .start();
  private TestCli cli;
  private ClaimId id;

  @BeforeEach
  void setUp() {
    cli = new TestCli(folder).on(stub);
    id = request();
    cli.env(IdOptions.VARIABLE, id.reveal());
  }

  @AfterEach
  void tearDown() {
    stub.close();
  }

  private ClaimId request() {
    return ClaimId.parse(cli.run("request", "--quiet").outOrFail());
  }

  private void requestAs(String user) {
    TestCli.write(folder.resolve("token"), stub.issueToken(user));
    cli.run("request", "--token", "token").outOrFail();
  }

  private long renewals() {
    return stub.requests().stream().filter(request -> request.command().contains("RENEW")).count();
  }

  @Test
  void eachStepAnswersInJson() {
    for (String step :
        List.of("activate -k NAP", "suspend", "resume", "renew", "deactivate", "release")) {
      JsonNode json = TestCli.json(cli.run((step + " --json").split(" ")).outOrFail());
      assertThat(json.get("ok").asBoolean()).isTrue();
      assertThat(json.get("id").asText()).isEqualTo(id.toString());
      assertThat(json.get("kind").asText()).isEqualTo("COD");
      assertThat(json.path("lastState").asText()).isEqualTo(step.equals("release") ? "Idle" : "");
    }
    JsonNode failure = TestCli.json(cli.run("release", "--json"));
    assertThat(failure.get("reason").asText()).isEqualTo("CLAIM_NOT_FOUND");
    assertThat(failure.get("message").asText()).contains(id.toString());
  }

  @Test
  void ifExistsSucceedsEitherWay() {
    for (boolean existed : new boolean[] {true, false}) {
      JsonNode json = TestCli.json(cli.run("release", "--if-exists", "--json").outOrFail());
      assertThat(json.get("existed").asBoolean()).isEqualTo(existed);
    }
    assertThat(cli.run("release", "--if-exists").outOrFail()).contains("gone already");
  }

  @Test
  void aPoolThatIsDownDoesNotStopAWholeId() {
    String collector;
    try (var other = StubStartd.start()) {
      collector = other.collector();
    }
    cli.run("release", "-pool", collector).outOrFail();
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void releasesByTheIdThatListShows() {
    cli.run("activate", "-keyword", "NAP", "-cluster", "4", "-proc", "2").outOrFail();
    List<String> table = cli.run("list").outOrFail().lines().toList();
    assertThat(table.get(0).split(" +"))
        .containsExactly("SLOT", "OWNER", "STATE", "AGE", "JOB", "ID");
    assertThat(table.get(1))
        .matches("slot\\d@localhost +" + stub.user() + " +Running +\\w+s +4.2/NAP +\\S+#\\.\\.\\.");

    cli.run("release", "-id", table.get(1).substring(table.get(0).indexOf("ID"))).outOrFail();
    assertThat(cli.run("list", "--json").outOrFail()).isEqualTo("[]\n");
  }

  @Test
  void listFilters() {
    stub.advance(Duration.ofHours(2));
    requestAs("alice");
    JsonNode all = TestCli.json(cli.run("list", "--json", "-pool", stub.collector()));
    assertThat(all.findValuesAsText("owner")).containsExactly(stub.user(), "alice");
    assertThat(all.at("/0/ageSeconds").asLong()).isGreaterThanOrEqualTo(7200);
    assertThat(cli.run("list").out()).contains(" 2h0");
    for (String filter : List.of("--mine", "--older-than=1h")) {
      assertThat(TestCli.json(cli.run("list", "--json", filter)).findValuesAsText("id"))
          .containsExactly(id.toString());
    }
    assertThat(
            TestCli.json(cli.run("list", "--json", "--owner", "alice")).findValuesAsText("owner"))
        .containsExactly("alice");
    assertThat(TestCli.json(cli.run("list", "--json", "--state", "Running,suspended"))).isEmpty();
  }

  @Test
  void releaseAllTakesOnlyOurOwnThatMatch() {
    cli.run("activate", "-keyword", "NAP").outOrFail();
    ClaimId idle = request();
    requestAs("alice");

    assertThat(cli.run("release", "--all", "--dry-run").outOrFail().lines()).hasSize(2);
    assertThat(stub.claims()).hasSize(3);
    assertThat(cli.run("release", "--all", "--state", "idle").outOrFail())
        .isEqualTo("Released " + idle + "\n");
    cli.run("release", "--all").outOrFail();
    assertThat(stub.claims()).extracting(StubClaim::owner).containsExactly("alice");
  }

  @Test
  void releaseAllHasAResultForEach() {
    request();
    stub.inject(Fault.refuse(Fault.Phase.REQUEST).on("CA_RELEASE_CLAIM"));
    Exit exit = cli.run("release", "--all", "--json");

    JsonNode json = TestCli.json(exit);
    assertThat(exit.status()).isEqualTo(1);
    assertThat(json.get("reason").asText()).isEqualTo("REFUSED");
    assertThat(json.get("claims").findValuesAsText("ok"))
        .containsExactlyInAnyOrder("true", "false");
    assertThat(exit.err()).contains("cannot release " + stub.claims().get(0).id());
  }

  @Test
  void waitBlocksUntilTheState() {
    cli.run("activate", "-keyword", "NAP").outOrFail();
    assertThat(TestCli.json(cli.run("wait", "--json", "-timeout", "1")).get("reason").asText())
        .isEqualTo("TIMEOUT");

    TestCli.Running untilIdle = cli.start("wait");
    cli.run("deactivate").outOrFail();
    assertThat(untilIdle.exit().outOrFail()).isEqualTo("Idle\n");
    cli.run("release").outOrFail();
    assertThat(cli.run("wait", "--state", "running,gone").outOrFail()).isEqualTo("Gone\n");
  }

  @Test
  void keepAliveRenewsUntilStoppedAndLeavesTheClaim() {
    TestCli.Running renewing = cli.start("renew", "--keep-alive", "3");
    Await.until("three renewals", () -> renewals() >= 3);
    renewing.thread().interrupt();
    renewing.exit().outOrFail();
    assertThat(stub.claims()).hasSize(1);
  }

  @Test
  void keepAliveFailsOnceTheClaimIsGone() {
    TestCli.Running renewing = cli.start("renew", "--keep-alive", "5", "--json");
    Await.until("renewal has begun", () -> renewing.err().toString(UTF_8).contains("Renewing"));
    stub.restart();
    assertThat(TestCli.json(renewing.exit()).get("reason").asText()).isEqualTo("CLAIM_NOT_FOUND");
  }

  @Test
  void theSecondClaimCanBeSwitchedOff() {
    stub.inject(Defect.LOSES_JOBS);
    cli.run("activate", "-keyword", "NAP").outOrFail();

    JsonNode refused = TestCli.json(cli.run("deactivate", "--no-second-claim", "--json"));
    assertThat(refused.get("reason").asText()).isEqualTo("JOB_CONTROL_FAILED");
    assertThat(stub.claims()).extracting(StubClaim::state).containsExactly(ClaimState.RUNNING);
    cli.run("deactivate").outOrFail();
    assertThat(stub.claims()).extracting(StubClaim::state).containsExactly(ClaimState.IDLE);
  }
}
