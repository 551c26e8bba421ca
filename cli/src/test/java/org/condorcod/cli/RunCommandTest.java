package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.id.ClaimId;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandTest {
  @TempDir Path folder;
  private final StubStartd stub = StubStartd.builder().sharedPort().start();
  private TestCli cli;

  @BeforeEach
  void setUp() {
    cli = new TestCli(folder).on(stub);
  }

  @AfterEach
  void leavesNoClaim() {
    try (stub) {
      assertThat(stub.claims()).isEmpty();
    }
  }

  @Test
  void relaysBothStreamsAndTheStatusFromAStubOfItsOwn() {
    Exit exit = cli.run("run", "--stub", "--", "/bin/sh", "-c", "echo hello; echo oh >&2; exit 7");
    assertThat(exit).isEqualTo(new Exit(7, "hello\n", "oh\n"));
    assertThat(stub.requests()).isEmpty();
  }

  @Test
  void argumentsStayText() {
    TestCli.write(folder.resolve("file"), "not to be read");
    List<String> words =
        List.of(
            "",
            "a b",
            "@" + folder.resolve("file"),
            "--",
            "--json",
            "-h",
            "\"q\"",
            "it's",
            "${HOME}",
            "a\nb",
            "-lease=x");
    for (List<String> start : List.of(List.of("run", "--"), List.of("run"))) {
      List<String> args = new ArrayList<>(start);
      args.addAll(List.of("printf", "[%s]"));
      args.addAll(words);
      assertThat(cli.run(args.toArray(String[]::new)).outOrFail())
          .isEqualTo("[" + String.join("][", words) + "]");
    }
  }

  @Test
  void passesTheVariablesThatItIsTold() {
    cli.env("B", "from here").env("C", "not passed");
    Exit exit = cli.run("run", "--env", "A=x=y z", "--env", "B", "sh", "-c", "echo \"$A,$B,$C\"");
    assertThat(exit.outOrFail()).isEqualTo("x=y z,from here,\n");
  }

  @Test
  void jsonHasStdoutToItselfAndAStatusForEachCopy() {
    Exit exit =
        cli.run("run", "--json", "--count", "3", "sh", "-c", "echo copy; exit $CONDOR_COD_INDEX");
    JsonNode json = TestCli.json(exit);
    assertThat(json.get("claims").findValuesAsText("exitStatus")).containsExactly("0", "1", "2");
    assertThat(json.get("exitStatus").asInt()).isEqualTo(exit.status()).isEqualTo(1);
    assertThat(exit.err()).startsWith("copy\ncopy\ncopy\n");
    assertThat(json.get("claims").findValuesAsText("index")).containsExactly("0", "1", "2");
    String slot = json.at("/claims/2/slot").asText();
    assertThat(slot).matches("slot\\d@localhost");
    assertThat(exit.err()).contains("copy 2 on " + slot + ": exit status 2").doesNotContain("#");
  }

  @Test
  void saysWhyAJobCouldNotStart() {
    Exit exit = cli.run("run", "--json", "/no/such/program");
    assertThat(exit.status()).isNotZero();
    assertThat(exit.err()).contains("/no/such/program");
    assertThat(TestCli.json(exit).get("reason").asText()).isEqualTo("JOB_NOT_STARTED");
  }

  @Test
  void inputIsPassedOnOnlyWithStdin() {
    cli.stdin("one\ntwo");
    assertThat(cli.run("run", "--stdin", "cat").outOrFail()).isEqualTo("one\ntwo");
    assertThat(cli.run("run", "cat").outOrFail()).isEmpty();
  }

  @Test
  void uploadsAndDownloadsAlsoAfterAFailure() throws IOException {
    TestCli.write(Files.createDirectory(folder.resolve("data")).resolve("in"), "abc");
    Path script =
        TestCli.write(
            folder.resolve("job.sh"), "#!/bin/sh\nmkdir d; cp data/in a; cp a d/b; exit 3\n");
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));

    Exit exit =
        cli.run("run --upload job.sh --upload data --download a --download d ./job.sh".split(" "));

    assertThat(exit).isEqualTo(new Exit(3, "", ""));
    assertThat(folder.resolve("a")).hasContent("abc");
    assertThat(folder.resolve("d/b")).hasContent("abc");
  }

  @Test
  void aMissingDownloadIsNamedAndFailsTheCommand() {
    Exit exit = cli.run("run", "--json", "--download", "nothing-here", "true");
    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.err()).contains("nothing-here");
    assertThat(TestCli.json(exit).get("ok").asBoolean()).isFalse();
    assertThat(TestCli.json(exit).at("/claims/0/exitStatus").asInt(-1)).isZero();
  }

  @Test
  void aMissingUploadIsRefusedBeforeClaiming() {
    assertThat(cli.run("run", "--upload", "nothing-here", "true").err()).contains("nothing-here");
    assertThat(stub.requests()).isEmpty();
  }

  @Test
  void anIdLeavesItsClaimHeldAndIdleButTheVariableAloneIsNoId() {
    cli.run("request", "--id-file", "id").outOrFail();
    ClaimId id = ClaimId.read(folder.resolve("id"));
    cli.env(IdOptions.VARIABLE, id.reveal());

    assertThat(
            TestCli.json(cli.run("run", "--json", "true").outOrFail()).at("/claims/0/id").asText())
        .isNotEqualTo(id.toString());
    JsonNode json = TestCli.json(cli.run("run", "--json", "--id-file", "id", "sh", "-c", "exit 4"));
    assertThat(json.at("/claims/0/id").asText()).isEqualTo(id.toString());
    assertThat(json.get("exitStatus").asInt()).isEqualTo(4);
    assertThat(TestCli.json(cli.run("list", "--json")).findValuesAsText("state"))
        .containsExactly("Idle");
    cli.run("release").outOrFail();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--count=2", "--id-file=ids"})
  void eachCopyHasItsIndexItsLinesAndItsFolder(String copies) {
    cli.run("request", "--count", "2", "--id-file", "ids").outOrFail();
    String script = "printf 'copy '; echo $CONDOR_COD_INDEX >r; printf $CONDOR_COD_INDEX";

    Exit exit = cli.run("run", copies, "--download", "r", "sh", "-c", script);

    assertThat(exit.outOrFail().lines()).containsExactlyInAnyOrder("copy 0", "copy 1");
    assertThat(folder.resolve("0/r")).hasContent("0");
    assertThat(folder.resolve("1/r")).hasContent("1");
    cli.run("release", "--id-file", "ids").outOrFail();
  }

  @Test
  void eachOfSeveralIdsGetsTheInput() {
    cli.run("request", "--count", "2", "--id-file", "ids").outOrFail();
    Exit exit =
        cli.stdin("word\n")
            .run(
                "run",
                "--id-file",
                "ids",
                "--stdin",
                "sh",
                "-c",
                "read w; echo $w $CONDOR_COD_INDEX");

    assertThat(exit.outOrFail().lines()).containsExactlyInAnyOrder("word 0", "word 1");
    assertThat(TestCli.json(cli.run("list", "--json")).findValuesAsText("state"))
        .containsExactly("Idle", "Idle");
    cli.run("release", "--id-file", "ids").outOrFail();
  }

  @Test
  void aTimeLimitEndsTheJobWith124AndKeepsItsDownloads() {
    String script = "echo kept >r; exec sleep 600";
    Exit exit =
        cli.run("run", "--json", "--time-limit", "2s", "--download", "r", "sh", "-c", script);

    assertThat(exit.status()).isEqualTo(124);
    assertThat(exit.err()).contains("--time-limit").doesNotContain("-timeout");
    JsonNode json = TestCli.json(exit);
    assertThat(json.get("reason").asText()).isEqualTo("TIMEOUT");
    assertThat(json.get("exitStatus").asInt()).isEqualTo(124);
    assertThat(json.at("/claims/0/exitStatus").asInt()).isEqualTo(143);
    assertThat(folder.resolve("r")).hasContent("kept");
  }

  @Test
  void scratchLeavesASharedFolderWithNoWarningAndZeroIsNoTimeLimit() {
    String script = "test . -ef \"$_CONDOR_SCRATCH_DIR\"";
    assertThat(cli.run("run", "--scratch", "--time-limit=0", "sh", "-c", script))
        .isEqualTo(new Exit(0, "", ""));
    assertThat(cli.run("run", "--scratch", "--directory", "/", "true").err())
        .contains("both --directory and --scratch");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--count=1", "--id-file=id"})
  void aStatusThatIsLostAfterTheStartIs125(String claim) {
    cli.run("request", "--id-file", "id").outOrFail();
    assertThat(cli.run("run", claim, "/no/such/program").status()).isEqualTo(1);

    TestCli.Running running = cli.start("run", claim, "sh", "-c", "echo begun; exec sleep 600");
    Await.until("the job has begun", () -> running.out().toString(UTF_8).contains("begun"));
    stub.claims().forEach(each -> each.processes().forEach(ProcessHandle::destroyForcibly));

    assertThat(running.exit().status()).as("%s", running.exit()).isEqualTo(125);
    cli.run("release", "--id-file", "id").outOrFail();
  }

  @Test
  void releasesWhenInterrupted() {
    TestCli.Running running = cli.start("run", "sh", "-c", "echo begun; exec sleep 600");
    Await.until("the job has begun", () -> running.out().toString(UTF_8).contains("begun"));
    List<ProcessHandle> job = stub.claims().get(0).processes();
    running.thread().interrupt();

    assertThat(running.exit().status()).isEqualTo(1);
    assertThat(running.exit().err()).contains("Every job that had started was stopped");
    assertThat(job).isNotEmpty();
    Await.until("the job is gone", () -> job.stream().noneMatch(ProcessHandle::isAlive));
  }
}
