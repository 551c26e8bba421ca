package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.condorcod.stub.RawClient.assertRefused;
import static org.condorcod.stub.RawClient.reply;
import static org.condorcod.stub.RawClient.succeeded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.wire.Command;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Processes;
import org.junit.jupiter.api.Test;

/**
 * What a startd does, command by command. The stub and real HTCondor 23 and 25 all pass it, so that
 * the stub cannot drift. Where versions differ, or a startd that loses jobs differs from a sound
 * one, the test says how.
 */
abstract class Conformance extends ConformanceFixture {
  private static final String ON_SLOT_1 = "Requirements = TARGET.SlotID == 1";

  @Test
  void grantsAClaimWithTheSlotsAd() {
    ClassAd grant = succeeded(cod.request("Requirements = TARGET.SlotID == 2"));
    String id = grant.string("ClaimId").orElseThrow();
    claimed.add(id);
    String name = "COD" + ClaimId.parse(id).sequence();

    assertThat(ClaimId.parse(id).address()).isEqualTo(startd.address());
    assertThat(id.matches(".*>#\\d+#\\d+#[0-9a-f]{64}")).isTrue();
    assertThat(ClaimId.parse(id).birthdate().getEpochSecond())
        .isLessThanOrEqualTo(grant.integer("MyCurrentTime").orElseThrow());
    assertThat(grant.string(name + "_ClaimId").orElseThrow().equals(id)).isTrue();
    assertThat(grant.toString().lines())
        .contains(
            "MyType = \"Reply\"",
            "TargetType = \"Command\"",
            "Name = \"slot2@localhost\"",
            "HasJICLocalConfig = true",
            "HasJICLocalStdin = true",
            "NumCODClaims = 1",
            "CODClaims = \"" + name + "\"",
            name + "_ClaimState = \"Idle\"",
            name + "_RemoteUser = \"coduser\"",
            name + "_ClientMachine = \"127.0.0.1\"");
  }

  @Test
  void spreadsClaimsOverItsSlots() {
    for (int i = 0; i < 4; i++) {
      claim();
    }
    assertThat(cod.query())
        .map(slot -> slot.integer("NumCODClaims").orElse(0))
        .containsExactly(2L, 2L);
  }

  @Test
  void refusesMalformedRequests() {
    assertRefused(
        cod.request("Requirements = Memory < 0"),
        "Failure",
        "Can't find Resource matching Requirements (Memory < 0)");
    Map.of(
            "X = 1", "Command not specified in request ClassAd",
            "Command = \"FROB\"", "Unknown command (FROB) in ClassAd",
            "Command = \"CA_REQUEST_CLAIM\"", "No ClaimType in ClassAd",
            "Command = \"CA_REQUEST_CLAIM\"\nClaimType = \"Opportunistic\"",
                "ClaimType (Opportunistic) not supported by this startd",
            "Command = \"CA_REQUEST_CLAIM\"\nClaimType = \"X\"",
                "Unrecognized ClaimType (X) in request ClassAd")
        .forEach(
            (ad, words) -> assertRefused(cod.send(ClassAd.parse(ad)), "InvalidRequest", words));
    assertRefused(cod.send("RELEASE", "garbage"), "Failure", "ClaimID (garbage) not found");
    assertThatThrownBy(() -> cod.send(ClassAd.parse("Command = \"CA_RELEASE_CLAIM\"")))
        .isInstanceOf(CodException.class);
  }

  @Test
  void servesOnlyCodUsersAndOwners() {
    String id = claim();
    try (RawClient outsider = startd.client("outsider");
        RawClient other = startd.client("coduser2")) {
      assertRefused(
          outsider.request(),
          "NotAuthorized",
          "User 'outsider' is not authorized for using COD at this machine");
      for (String verb :
          List.of("ACTIVATE", "SUSPEND", "RESUME", "RENEW", "DEACTIVATE", "RELEASE")) {
        assertRefused(
            other.send(verb, id),
            "NotAuthorized",
            "User 'coduser2' does not match the owner of this claim");
      }
    }
    assertRefused(
        cod.send("RENEW", id, "Owner = \"coduser2\""),
        "Failure",
        "Owner specified in ClassAd as 'coduser2' yet request sent by user 'coduser', possible"
            + " security attack, request refused!");
  }

  @Test
  void answersEachCommandOnAnIdleClaim() {
    String id = claim();
    assertWrongState("SUSPEND", id, "Cannot suspend an inactive claim");
    assertWrongState("RESUME", id, "Cannot resume an inactive claim");
    assertWrongState("DEACTIVATE", id, "Cannot deactivate a claim that is not active (Idle)");
    assertThat(cod.send("ACTIVATE", id).string("ErrorString").orElseThrow())
        .startsWith("Request contains neither JobKeyword nor HasJobAd, so server has no way");
    assertThat(succeeded(cod.send("RENEW", id)).names())
        .containsExactlyInAnyOrder(
            "Result", "MyType", "TargetType", "CondorVersion", "CondorPlatform");
    assertThat(cod.send("RENEW", id + "0").string("Result")).contains("Failure");
    assertLastState(cod.send("RELEASE", id), "Idle");
    String words = cod.send("RELEASE", id).string("ErrorString").orElseThrow();
    assertThat(words.replace(id, "ID")).isEqualTo("ClaimID (ID) not found");
  }

  @Test
  void endsAClaimWhoseLeaseRunsOut() {
    String kept = claim();
    cod.awaitState(claim("JobLeaseDuration = 1"), "Gone");
    assertThat(cod.state(kept)).isEqualTo("Idle");
  }

  @Test
  void runsAJobWithItsArgumentsEnvironmentAndFiles() throws IOException {
    Path folder = startd.folder();
    Files.writeString(folder.resolve("in"), "input\n");
    String script = "printf '[%s]' \"$0\" \"$@\" \"$A\" \"$B\" ; /bin/cat; pwd >&2; exit 7";
    Job job =
        Job.command("/bin/sh", "-c", script, "it's \"ok\"", "", "$x é")
            .environment(Map.of("A", "x y", "B", "p;q"))
            .directory(folder.toString())
            .input("in")
            .output("out")
            .error("err")
            .id(5, 2)
            .build();
    String log = runToEnd(job);

    assertThat(Files.readString(folder.resolve("out")))
        .isEqualTo("[it's \"ok\"][][$x é][x y][p;q]input\n");
    assertThat(folder.resolve("err")).hasContent(folder.toString());
    assertThat(log.replaceAll("\\d{4}-\\d\\d-\\d\\d [\\d:]{8}", "TIME").replaceAll("<.*>", "HOST"))
        .startsWith("001 (005.002.000) TIME Job executing on host: HOST\n")
        .contains("...\n005 (005.002.000) TIME Job terminated.\n")
        .contains("\t(1) Normal termination (return value 7)\n")
        .endsWith("...\n");
  }

  @Test
  void takesTheOlderSyntaxOfArgumentsAndEnvironment() {
    String ad =
        "Cmd = \"/usr/bin/printenv\"\nArgs = \" A  B\"\nEnv = \"A=it's;B=x y\"\nOut = \"v1\"";
    runToEnd(Job.of(ClassAd.parse(ad)).toBuilder().directory(startd.folder().toString()).build());
    assertThat(startd.folder().resolve("v1")).hasContent("it's\nx y");
  }

  @Test
  void logsASignalApartFromAnExitStatus() {
    assertThat(runToEnd(Job.command("/bin/sh", "-c", "kill -TERM $$").build()))
        .contains("(0) Abnormal termination (signal 15)");
    assertThat(runToEnd(Job.command("/bin/sh", "-c", "exit 143").build()))
        .contains("(1) Normal termination (return value 143)");
  }

  @Test
  void saysSuccessThoughTheJobCannotStart() {
    assertThat(runToEnd(Job.command("/bin/nosuch").build()))
        .contains("021 (001.000.000)", "Error from starter on ")
        .contains("Failed to execute '/bin/nosuch'", "errno=2: 'No such file or directory'");
    assertThat(runToEnd(Job.command("/bin/true").output("/nosuch/o").build()))
        .contains("Failed to open '/nosuch/o' as standard output: No such file or directory");
    String id = claim();
    succeeded(cod.send("ACTIVATE", id, "JobKeyword = \"NOSUCH\""));
    cod.awaitState(id, "Idle");
  }

  @Test
  void publishesARunningJobUntilItEnds() {
    String id = claim();
    startKeywordJob(cod, id, "ClusterId = 12", "User = \"coduser@x\"", "AccountingGroup = \"g\"");
    assertThat(cod.state(id)).isEqualTo("Running");
    assertThat(cod.published(id, "JobId")).contains(Expr.of("12.0"));
    assertThat(cod.published(id, "JobKeyword")).contains(Expr.of("NAP"));
    assertThat(cod.published(id, "RemoteUser")).contains(Expr.of("coduser@x"));
    String header = ":COD" + ClaimId.parse(id).sequence() + ") ";
    assertThat(Processes.withMarker(header)).contains(sleeper.processes().get(0).parent().get());
    String[] stat =
        Subject.read(Path.of("/proc/" + sleeper.processes().get(0).pid(), "stat")).split(" ", -1);
    assertThat(stat[5]).as("the session that the job leads").isEqualTo(stat[0]);
    assertWrongState("ACTIVATE", id, "Cannot activate claim: already active (Running)");
    assertWrongState("RESUME", id, "Claim is already running");

    sleeper.kill();
    cod.awaitState(id, "Idle");
    for (String attribute : List.of("JobId", "JobKeyword", "JobStart")) {
      assertThat(cod.published(id, attribute)).isEmpty();
    }
    assertThat(cod.published(id, "RemoteUser")).contains(Expr.of("coduser@x"));
    assertThat(cod.published(id, "AccountingGroup")).contains(Expr.of("g"));
  }

  @Test
  void takesTheLeaseFromAJobsAd() {
    String longer = claim("JobLeaseDuration = 3");
    succeeded(cod.activate(longer, trueWithLease(1000)));
    String shorter = claim("JobLeaseDuration = 1000");
    succeeded(cod.activate(shorter, trueWithLease(4)));
    cod.awaitState(shorter, "Gone");
    assertThat(cod.state(longer)).isEqualTo("Idle");
  }

  private static ClassAd trueWithLease(int seconds) {
    return Job.command("/bin/true").set("JobLeaseDuration", Expr.of(seconds)).build().ad();
  }

  @Test
  void endsTheJobWithTheLeaseOrElseTheClaimWithTheJob() {
    String id = claim();
    Job job = sleeper.job().toBuilder().set("JobLeaseDuration", Expr.of(1)).build();
    succeeded(cod.activate(id, job.ad()));
    cod.awaitState(claim("JobLeaseDuration = 2"), "Gone"); // by when the first lease has run out
    if (startd.losesJobs()) {
      sleeper.awaitAsleep(1);
      assertThat(cod.state(id)).isEqualTo("Running");
      succeeded(cod.send("RENEW", id));
      sleeper.kill();
    }
    cod.awaitState(id, "Gone");
    sleeper.awaitGone();
  }

  @Test
  void suspendsTheBatchJobWhileAnyClaimOfTheSlotRuns() {
    String first = claim(ON_SLOT_1);
    String second = claim(ON_SLOT_1);
    try (Sleeper other = new Sleeper()) {
      succeeded(cod.activate(first, sleeper.job().ad()));
      assertThat(holdsBatchJob(first)).isTrue();
      succeeded(cod.send("SUSPEND", first));
      assertThat(holdsBatchJob(first)).isFalse();

      succeeded(cod.activate(second, other.job().ad()));
      assertThat(holdsBatchJob(first)).isTrue();
      sleeper.awaitAsleep(1);
      sleeper.kill();
      cod.awaitState(first, "Idle");
      assertThat(holdsBatchJob(first)).isTrue();

      other.awaitAsleep(1);
    }
    cod.awaitState(second, "Idle");
    assertThat(holdsBatchJob(first)).isFalse();
  }

  @Test
  void keepsTheBatchJobSuspendedAfterARunningJobsClaimIsDeleted() {
    String witness = claim(ON_SLOT_1);
    String id = claim(ON_SLOT_1);
    succeeded(cod.activate(id, sleeper.script("trap '' TERM; exec nap").ad()));
    sleeper.awaitAsleep(1);
    try (Connection pending = cod.begin("RELEASE", id)) {
      assertUnanswered(pending, id);
    }
    cod.awaitState(id, "Gone");
    ProcessHandle starter = sleeper.processes().get(0).parent().orElseThrow();
    sleeper.kill();
    Await.until("the starter to end", () -> !starter.isAlive());
    assertThat(holdsBatchJob(witness)).isTrue();

    succeeded(cod.activate(witness, Job.command("/bin/true").build().ad()));
    cod.awaitState(witness, "Idle");
    assertThat(holdsBatchJob(witness)).isFalse();
  }

  /** A startd publishes RunningCODJob for as long as it keeps the slot from its batch job. */
  private boolean holdsBatchJob(String id) {
    return cod.slotOf(id).bool("RunningCODJob").orElse(false);
  }

  @Test
  void suspendsAndResumesOrOnlySaysSo() {
    String id = running();
    succeeded(cod.send("SUSPEND", id));
    assertThat(cod.state(id)).isEqualTo("Suspended");
    sleeper.awaitStopped(!startd.losesJobs());
    assertWrongState("SUSPEND", id, "Claim is already suspended");
    assertWrongState("ACTIVATE", id, "Cannot activate claim: already active (Suspended)");

    succeeded(cod.send("RESUME", id));
    sleeper.awaitStopped(false);
    String believed = startd.losesJobs() ? "Idle" : "Running";
    assertThat(cod.state(id)).isEqualTo(believed);
    assertThat(cod.published(id, "JobId")).isPresent();

    assertLastState(cod.send("RELEASE", id), believed);
    assertThat(sleeper.processes()).hasSize(startd.losesJobs() ? 1 : 0);
  }

  @Test
  void answersDeactivateAndReleaseOnceTheJobHasEnded() {
    for (String verb : List.of("DEACTIVATE", "RELEASE")) {
      String id = running();
      Connection pending = cod.begin(verb, id);
      if (startd.losesJobs()) {
        assertUnanswered(pending, id);
        sleeper.kill();
      }
      assertLastState(reply(pending), "Running");
      assertThat(sleeper.processes()).isEmpty();
      assertThat(cod.state(id)).isEqualTo(verb.equals("RELEASE") ? "Gone" : "Idle");
    }
  }

  @Test
  void cutsOffTheFirstCallerForASecond() {
    String id = stubborn();
    try (Connection first = cod.begin("DEACTIVATE", id)) {
      assertUnanswered(first, id);
      Connection second = cod.begin("RELEASE", id);
      assertThatThrownBy(() -> first.channel().getAd()).isInstanceOf(CodException.class);
      sleeper.kill();
      assertLastState(reply(second), startd.losesJobs() ? "Running" : "Vacating");
    }
  }

  @Test
  void deletesTheClaimOfACallerWhoHangsUpButNotItsJob() {
    String id = stubborn();
    try (Connection pending = cod.begin("DEACTIVATE", id)) {
      assertUnanswered(pending, id);
    }
    cod.awaitState(id, "Gone");
    assertThat(sleeper.processes()).hasSize(1);
  }

  @Test
  void diesOfActivationAfterAKeywordJobInTheFalseIdle() {
    Subject victim = subject(Subject.Setup.EXPENDABLE);
    try (RawClient client = victim.client("coduser")) {
      String id = client.claim();
      startKeywordJob(client, id);
      succeeded(client.send("SUSPEND", id));
      succeeded(client.send("RESUME", id));
      ClassAd next = Job.command("/bin/true").build().ad();
      if (victim.losesJobs()) {
        // Under a new session, since a client sends a command again if its session has died.
        try (RawClient once = victim.client("coduser")) {
          assertThatThrownBy(() -> once.activate(id, next)).isInstanceOf(CodException.class);
        }
        Await.until("the crash", victim.crashed());
      } else {
        assertThat(client.activate(id, next).string("Result")).contains("InvalidState");
        assertThat(victim.crashed().getAsBoolean()).isFalse();
      }
    } finally {
      victim.stop().run();
    }
  }

  @Test
  void answersQueriesWithConstraintProjectionAndLimit() {
    assertThat(cod.query()).hasSize(2);
    assertThat(cod.query("LimitResults = 1")).hasSize(1);
    assertThat(cod.query("Requirements = NoSuch > 1")).isEmpty();
    assertThat(cod.query("Requirements = SlotID == 2", "Projection = \"Name OpSys,NoSuch\""))
        .containsExactly(ClassAd.parse("Name = \"slot2@localhost\"\nOpSys = \"LINUX\""));
  }

  @Test
  void leadsToTheCollectorWhereTheAddressNamesNoDaemon() {
    DaemonAddress port = DaemonAddress.parse("127.0.0.1:" + startd.address().port());
    try (RawClient collector = new RawClient(port, startd.tokenOf().apply("coduser"))) {
      Await.until("both slots to be collected", () -> collector.query().size() == 2);
      assertThat(collector.query().get(0).string("MyAddress"))
          .contains(startd.address().toString());
      assertThat(collector.query()).allMatch(slot -> slot.has("DaemonStartTime"));
      assertThat(collector.query("Projection = TARGET.SlotID == 1 ? \"Cpus\" : \"Arch\""))
          .map(slot -> slot.has("Cpus") + " " + slot.has("Arch"))
          .containsExactlyInAnyOrder("true false", "false true");
      assertThat(collector.query("Requirements = MY.SlotID == 1 && Cpus > 0")).hasSize(1);
      assertThat(collector.query("Requirements = TARGET.SlotID == 1")).isEmpty();
      assertThat(cod.query("Requirements = TARGET.SlotID == 1")).hasSize(1);
      assertThatThrownBy(collector::request).isInstanceOf(CodException.class);
    }
  }

  @Test
  void tellsItsOwnStartTimeIn25ButNot23() {
    assertThat(cod.query().get(0).has("DaemonStartTime")).isEqualTo(startd.version() == Condor.V25);
  }

  @Test
  void overridesAJobsHomeIn25ButNot23() {
    Path out = startd.folder().resolve("home");
    Job.Builder job = Job.command("/usr/bin/printenv", "HOME").environment(Map.of("HOME", "mine"));
    runToEnd(job.output(out.toString()).build());
    assertThat(Subject.read(out)).matches(startd.version() == Condor.V25 ? "/.*\n" : "mine\n");
  }

  @Test
  void declinesAProxy() {
    try (Connection connection = cod.begin(Command.DELEGATE_GSI_CRED_STARTD, null)) {
      assertThat(connection.channel().getInt()).isZero();
    }
  }
}
