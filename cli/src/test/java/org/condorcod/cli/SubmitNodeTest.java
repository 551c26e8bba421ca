package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.condorcod.id.ClaimId;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A machine that has a pool in its configuration, but no startd. */
class SubmitNodeTest {
  @TempDir Path folder;
  private final StubStartd stub = StubStartd.builder().sharedPort().start();
  private TestCli cli;

  @BeforeEach
  void setUp() {
    cli =
        new TestCli(folder)
            .env("_CONDOR_COLLECTOR_HOST", stub.collector())
            .env("_CONDOR_STARTD_HOST", "submit.invalid");
  }

  @AfterEach
  void tearDown() {
    stub.close();
  }

  @Test
  void commandsUseTheConfiguredPool() {
    assertThat(cli.run("run", "echo", "hello").outOrFail()).isEqualTo("hello\n");
    cli.run("doctor").outOrFail();
    ClaimId id = ClaimId.parse(cli.run("request", "--quiet").outOrFail());
    assertThat(cli.run("list").outOrFail()).contains(id.toString());
  }

  @Test
  void releaseAllOnlyGivesTheCommandThatWould() {
    cli.run("request", "--quiet").outOrFail();
    Exit exit = cli.run("release", "--all", "--state", "idle");
    assertThat(exit.status()).isEqualTo(1);
    String command = "release --all --state idle -pool " + stub.collector();
    assertThat(exit.err()).contains("condor_cod " + command + "\n");
    assertThat(stub.claims()).hasSize(1);

    cli.run(command.split(" ")).outOrFail();
    assertThat(stub.claims()).isEmpty();
  }
}
