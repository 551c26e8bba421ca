package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
  @TempDir Path folder;
  private final StubStartd stub = StubStartd.start();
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
  }

  @Test
  void saysWhyAJobCouldNotStart() {
    Exit exit = cli.run("run", "--json", "/no/such/program");
    assertThat(exit.status()).isNotZero();
    assertThat(exit.err()).contains("/no/such/program");
    assertThat(TestCli.json(exit).get("reason").asText()).isEqualTo("JOB_NOT_STARTED");
  }

  @Test
  void releasesWhenInterrupted() {
    TestCli.Running running = cli.start("run", "sh", "-c", "echo begun; exec sleep 600");
    Await.until("the job has begun", () -> running.out().toString(UTF_8).contains("begun"));
    List<ProcessHandle> job = stub.claims().get(0).processes();
    running.thread().interrupt();

    assertThat(running.exit().status()).isEqualTo(1);
    assertThat(job).isNotEmpty();
    Await.until("the job is gone", () -> job.stream().noneMatch(ProcessHandle::isAlive));
  }
}
