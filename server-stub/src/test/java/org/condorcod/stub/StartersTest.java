package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.condorcod.stub.RawClient.succeeded;

import java.nio.file.Path;
import java.util.List;
import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.id.DaemonAddress;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stub's starters, where no real one can be compared. */
class StartersTest {
  private static final String OUT = "Out = true";

  @AutoClose private final Sleeper sleeper = new Sleeper();
  @AutoClose private StubStartd stub;
  @AutoClose private RawClient cod;
  private RawClient starter;
  @TempDir Path folder;

  @Test
  void needNoThreadEach() {
    start(StubStartd.builder());
    for (int i = 0; i < 100; i++) {
      succeeded(cod.activate(cod.claim(), sleeper.job().ad()));
    }
    sleeper.awaitAsleep(100);
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().matches("(stub-|process reaper).*"))
        .hasSizeLessThan(50);
  }

  @ParameterizedTest
  @CsvSource({"BLOWFISH, false, false", "3DES, false, true", "BLOWFISH, true, false"})
  void sendFilesUnderAnyProtection(String cipher, boolean encryption, boolean integrity) {
    start(StubStartd.builder().negotiate(new Crypto(cipher, encryption, integrity)));
    startJob();
    assertThat(Peeked.from(starter, false, OUT, "Err = true").files()).containsExactly("hi\n", "");
    assertThat(cod.setting("NO_SUCH_SETTING")).containsExactly("");
  }

  @Test
  void recordRequestsAndTakeFaults() {
    start(StubStartd.builder());
    startJob();
    stub.inject(Fault.refuse(Fault.Phase.REQUEST).on("STARTER_PEEK"));
    assertThat(Peeked.from(starter, true, OUT).error()).contains("told to refuse");
    stub.inject(Fault.closeBeforeReply().on("STARTER_PEEK").always());
    assertThatThrownBy(() -> Peeked.from(starter, true, OUT)).isInstanceOf(CodException.class);
    stub.clearFaults();
    assertThat(Peeked.from(starter, true, OUT).files()).containsExactly("hi\n");
    assertThat(stub.requests()).map(RecordedRequest::command).endsWith("STARTER_PEEK");
  }

  @Test
  void getANewParentAndCountFromOneAfterARestart() {
    start(StubStartd.builder().sharedPort());
    String before = cod.setting("PID").get(0);
    assertThat(startJob().sharedPortId().orElseThrow()).matches("slot1_" + before + "_\\w{4}_1");
    stub.restart();
    String after = cod.setting("PID").get(0);
    assertThat(after).isNotEqualTo(before);
    assertThat(startJob().sharedPortId().orElseThrow()).matches("slot1_" + after + "_\\w{4}_1");
  }

  @Test
  void leaveNoFolderOrParentWhenTheStubIsClosedWithNoJobRunning() {
    start(StubStartd.builder());
    Path out = folder.resolve("out");
    String id = cod.claim();
    String script = "pwd; /bin/mkdir -p locked/in; /bin/chmod 0 locked";
    succeeded(
        cod.activate(id, sleeper.script(script).toBuilder().output(out.toString()).build().ad()));
    cod.awaitState(id, "Idle");
    Path top = Path.of(Subject.read(out).replaceAll("(?s)/execute/dir_.*", ""));
    assertThat(top.resolve("execute")).isEmptyDirectory();
    ProcessHandle parent =
        ProcessHandle.of(Long.parseLong(cod.setting("PID").get(0))).orElseThrow();

    stub.close();
    assertThat(top).doesNotExist();
    assertThat(parent.isAlive()).isFalse();
  }

  @Test
  void deliverSignalsThatBackgroundProcessesIgnore() {
    start(StubStartd.builder());
    for (String signal : List.of("SIGINT", "SIGQUIT", "SIGHUP")) {
      String id = cod.claim();
      Job job = sleeper.job().toBuilder().set("KillSig", Expr.of(signal)).build();
      succeeded(cod.activate(id, job.ad()));
      sleeper.awaitAsleep(1);
      succeeded(cod.send("RELEASE", id));
      assertThat(sleeper.processes()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"24.7.3, true", "24.8.1, false"})
  void needUserInTheJobsAdFrom24dot8(String version, boolean startsWithoutUser) {
    start(StubStartd.builder().version(version).localAccounts(System.getProperty("user.name")));
    String id = cod.claim();
    succeeded(cod.activate(id, sleeper.job().ad()));
    assertThat(cod.state(id)).isEqualTo(startsWithoutUser ? "Running" : "Idle");
  }

  @Test
  void runNoKeywordThatHasNoUniverse() {
    start(StubStartd.builder().keyword("nap", sleeper.job()).setting("NAP_UNIVERSE", ""));
    String id = cod.claim();
    succeeded(cod.activate(id, ClassAd.parse("JobKeyword = \"Nap\"")));
    assertThat(cod.state(id)).isEqualTo("Idle");
    assertThat(cod.setting("Nap_Universe")).startsWith("", "NAP_UNIVERSE = ");
  }

  @Test
  void giveNoTimeToVacateIn8dot8() {
    start(StubStartd.builder().version("8.8.3"));
    String id = cod.claim();
    succeeded(cod.activate(id, sleeper.script("trap '' TERM; exec nap").ad()));
    sleeper.awaitAsleep(1);
    succeeded(cod.send("DEACTIVATE", id));
    assertThat(sleeper.processes()).isEmpty();
  }

  @Test
  void showWhetherTheBatchJobWouldBeSuspended() {
    start(StubStartd.builder());
    stub.inject(Defect.LOSES_JOBS);
    String id = cod.claim();
    succeeded(cod.activate(id, sleeper.job().ad()));
    assertThat(stub.isBatchJobSuspended("slot1@localhost")).isTrue();
    assertThat(stub.isBatchJobSuspended("slot2")).isFalse();
    succeeded(cod.send("SUSPEND", id));
    assertThat(stub.isBatchJobSuspended("slot1")).isFalse();
    succeeded(cod.send("RESUME", id));
    assertThat(stub.isBatchJobSuspended("slot1")).as("in the false Idle").isTrue();
    assertThatThrownBy(() -> stub.isBatchJobSuspended("slot3")).hasMessageContaining("'slot3'");
  }

  @AfterEach
  void closeStarterClient() {
    if (starter != null) {
      starter.close();
    }
  }

  private void start(StubStartd.Builder builder) {
    stub = builder.start();
    cod = RawClient.of(stub);
  }

  private DaemonAddress startJob() {
    Path log = folder.resolve("log");
    Job.Builder job = sleeper.script("echo hi; exec nap").toBuilder().userLog(log.toString());
    job.output("out").error("err").set("User", Expr.of(stub.user() + "@stub.test"));
    succeeded(cod.activate(cod.claim(), job.build().ad()));
    sleeper.awaitAsleep(1);
    DaemonAddress address = Subject.starterIn(log);
    starter = new RawClient(address, null);
    return address;
  }
}
