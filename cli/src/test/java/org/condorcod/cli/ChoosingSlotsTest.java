package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.condorcod.classad.Expr;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChoosingSlotsTest {
  private final @AutoClose StubStartd stub =
      StubStartd.builder()
          .sharedPort()
          .slotAttribute(1, "Machine", Expr.of("busy"))
          .slotAttribute(1, "State", Expr.of("Claimed"))
          .slotAttribute(1, "Activity", Expr.of("Busy"))
          .slotAttribute(1, "RemoteUser", Expr.of("carol@stub.test"))
          .slotAttribute(2, "Machine", Expr.of("idle"))
          .slotAttribute(2, "Cpus", Expr.of(2))
          .start();

  private TestCli cli;

  @BeforeEach
  void makeTheCommand(@TempDir Path folder) {
    cli = new TestCli(folder).on(stub);
  }

  @Test
  void slotsShowsTheOrderAndTheCost() {
    assertThat(cli.run("slots").outOrFail().lines())
        .containsExactly(
            "SLOT        FREE_CPUS  FREE_MB  CLAIMS  A JOB THERE",
            "slot2@idle  2          2048     0       disturbs no batch job",
            "slot1@busy  0          0        0       suspends the batch job of carol");
    assertThat(TestCli.json(cli.run("slots", "--json", "-requirements", "SlotID == 1")).toString())
        .isEqualTo(
            "[{'slot':'slot1@busy','machine':'busy','freeCpus':0,'freeMemory':0,'codClaims':0,'impact':'SUSPENDS_JOB','batchUsers':['carol'],'draining':false}]"
                .replace('\'', '"'));
    assertThat(cli.run("slots", "--json", "--free-only", "--cpus", "3").outOrFail())
        .isEqualTo("[]\n");
  }

  @Test
  void requestNamesEachSlotBesideItsResultLines() {
    Exit exit = cli.run("request", "--count", "2");
    assertThat(exit.outOrFail().lines()).hasSize(4);
    assertThat(exit.err().lines()).containsExactly("Claimed slot2@idle", "Claimed slot2@idle");
    assertThat(TestCli.json(cli.run("request", "--free-only", "--json")).get("reason").asText())
        .isEqualTo("NO_MATCHING_SLOT");
  }

  @Test
  void everyMachineFailsAndNamesTheOneThatRanNoCopy() {
    assertThat(cli.run("run", "--every-machine", "--label", "--", "echo", "up").outOrFail().lines())
        .containsExactlyInAnyOrder("slot1@busy: up", "slot2@idle: up");
    Exit exit = cli.run("run", "--every-machine", "--free-only", "--json", "--", "echo", "up");
    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.err()).contains("ERROR: busy: ", "up\n", "The job did not run on busy.");
    JsonNode result = TestCli.json(exit);
    assertThat(result.get("ok").asBoolean()).isFalse();
    assertThat(result.at("/missedMachines/0/machine").asText()).isEqualTo("busy");
    assertThat(result.at("/claims/0/exitStatus").asInt(-1)).isZero();
  }

  @Test
  void listShowsTheProgramWithoutMovingTheColumnsOfScripts() {
    cli.env("CONDOR_COD_ID", cli.run("request", "--quiet").outOrFail().strip());
    cli.stdin("[Cmd = \"/bin/sleep\"; Arguments = \"600\"; Iwd = \"/\"]")
        .run("activate", "-jobad", "-")
        .outOrFail();
    assertThat(cli.run("list").outOrFail()).containsPattern("JOB +ID\n.* 1\\.0 +<");
    assertThat(cli.run("list", "--long").outOrFail())
        .containsPattern("JOB +PROGRAM +FROM +ID\n.* 1\\.0 +sleep +127\\.0\\.0\\.1 +<");
    assertThat(TestCli.json(cli.run("list", "--json")).at("/0/program").asText())
        .isEqualTo("sleep");
  }

  @Test
  void badChoicesClaimNothing() {
    assertThat(cli.run("request", "--rank", "Memory +").err()).contains("can't parse rank");
    assertThat(cli.run("request", "--cpus", "0").err())
        .contains("--cpus takes a whole number from 1");
    assertThat(cli.run("run", "--every-machine", "--count", "2", "--", "true").err())
        .contains("both --every-machine and --count");
    assertThat(cli.run("run", "--id-file", "id", "--free-only", "--", "true").err())
        .contains("both --id-file and --free-only");
    assertThat(stub.requests()).isEmpty();
  }

  @Test
  void theHelpGroupsTheCommands() {
    assertThat(cli.run("--help").outOrFail())
        .containsSubsequence(
            "Running jobs:",
            "  ssh ",
            "The original condor_cod's commands:",
            "  release ",
            "Looking:",
            "  slots ",
            "Servers:",
            "  stub ");
  }
}
