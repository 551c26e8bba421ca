package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorCommandTest {
  @TempDir Path folder;

  @Test
  void goesThroughEachStepAndLeavesNoClaim() {
    try (var stub = StubStartd.builder().sharedPort().start()) {
      assertThat(new TestCli(folder).on(stub).run("doctor").outOrFail())
          .containsSubsequence(
              "configuration: ",
              "route: ",
              "authentication: ",
              "identity: ",
              "authorization: ",
              "known faults: ")
          .doesNotContain("PROBLEM", "\033");
      assertThat(stub.claims()).isEmpty();
    }
  }

  @Test
  void runsAJobOnlyWhenAskedAndOtherwisePointsToThat() {
    try (var stub = StubStartd.builder().sharedPort().start()) {
      TestCli cli = new TestCli(folder).on(stub);
      assertThat(cli.run("doctor").err()).contains("doctor --job");
      assertThat(stub.requests()).noneMatch(request -> request.command().contains("ACTIVATE"));

      Exit exit = cli.run("doctor", "--job");
      assertThat(exit.outOrFail()).contains("job: ");
      assertThat(exit.err()).doesNotContain("--job");
      assertThat(stub.claims()).isEmpty();
    }
  }

  @Test
  void failsOnAProblemAndSaysWhatToChange() {
    try (var stub = StubStartd.builder().validCodUsers("alice").start()) {
      Exit exit = new TestCli(folder).on(stub).run("doctor", "--json");

      JsonNode findings = TestCli.json(exit).get("findings");
      JsonNode last = findings.get(findings.size() - 1);
      assertThat(exit.status()).isEqualTo(1);
      assertThat(last.get("step").asText()).isEqualTo("AUTHORIZATION");
      assertThat(last.get("level").asText()).isEqualTo("PROBLEM");
      assertThat(last.toString()).contains("VALID_COD_USERS");
    }
  }

  @Test
  void aConfigurationThatCannotBeReadIsItsFirstFinding() {
    Exit exit =
        new TestCli(folder)
            .env("CONDOR_CONFIG", folder.resolve("missing").toString())
            .run("doctor");
    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.out()).startsWith("PROBLEM  configuration: ").contains("missing");
  }

  @Test
  void everyMachineGetsOneLineOrOneObject() {
    try (var stub =
        StubStartd.builder().sharedPort().setting("USE_PID_NAMESPACES", "true").start()) {
      TestCli cli = new TestCli(folder).on(stub);
      assertThat(cli.run("doctor", "-pool", stub.collector()).err()).contains("--every-machine");
      assertThat(
              cli.run("doctor", "--every-machine", "-pool", stub.collector()).outOrFail().lines())
          .singleElement()
          .asString()
          .startsWith("WARNING  ")
          .endsWith("PID namespace of its own.");

      JsonNode machines =
          TestCli.json(cli.run("doctor", "--every-machine", "-pool", stub.collector(), "--json"))
              .get("machines");
      assertThat(machines).hasSize(1);
      assertThat(machines.get(0).get("ok").asBoolean()).isTrue();
      assertThat(machines.get(0).get("findings").toString()).contains("USE_PID_NAMESPACES = false");
      assertThat(cli.run("doctor", "--every-machine", "-name", "a").err())
          .contains("--every-machine", "-name");
    }
  }
}
