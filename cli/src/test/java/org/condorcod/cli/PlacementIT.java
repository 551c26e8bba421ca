package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Site;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Where claims land in a real pool. Batch jobs fill e3 and one slot of e1; eleven cores are free.
 */
@Extended
class PlacementIT {
  private static final String E4 = "slot1@e4.pool.test";

  @AutoClose private static Site site;

  @BeforeAll
  static void startTheSite() {
    site = Site.start();
    Launcher.ofCheckout().run("--version").outOrFail(); // The desktop could not build it.
    site.batch("e3", 4);
    site.batch("e1", 1);
    Await.until(
        "the batch jobs to show",
        () -> shown("Activity == \"Busy\"") == 5 && shown("Cpus == 0") == 1);
  }

  @AfterEach
  void releaseAll() {
    desk("condor_cod release --all -pool cm.pool.test");
  }

  private static long shown(String constraint) {
    return site.on("cm", "condor_status -af Name -constraint '" + constraint + "'").lines().count();
  }

  private static String desk(String script) {
    return Exit.of(site.desk("alice", script)).outOrFail();
  }

  private static List<String> claimedMachines() {
    return TestCli.json(desk("condor_cod list --json")).findValuesAsText("slot").stream()
        .map(slot -> slot.replaceAll(".*@|\\..*", ""))
        .toList();
  }

  @Test
  void slotsShowsTheOrderAndWhoWouldPay() {
    List<String> rows =
        desk("condor_cod slots")
            .lines()
            .map(
                line ->
                    line.replaceAll("slot[0-9_]+@|\\.pool\\.test", "")
                        .replaceAll(" +(\\d+) +\\d+ +0 +", " $1 "))
            .toList();
    assertThat(rows.subList(1, 4))
        .containsExactlyInAnyOrder(
            "e1 1 disturbs no batch job",
            "e2 1 disturbs no batch job",
            "e2 1 disturbs no batch job");
    assertThat(rows.subList(4, 7))
        .containsExactly(
            "e4 8 keeps new batch jobs off the machine",
            "e1 0 suspends the batch job of batch",
            "e3 0 crowds the batch jobs of batch, and keeps new ones off");
  }

  @Test
  void processesThatAskAtOnceTakeEachFreeCoreOnce() {
    desk("for i in $(seq 11); do condor_cod request --quiet -timeout 200 >/dev/null & done; wait");
    assertThat(claimedMachines())
        .containsExactlyInAnyOrder(
            "e1", "e2", "e2", "e4", "e4", "e4", "e4", "e4", "e4", "e4", "e4");
    assertThat(desk("condor_cod request --free-only --json || true")).contains("NO_MATCHING_SLOT");
  }

  @Test
  void coresThatWereJustReleasedAreFreeThoughTheCollectorLags() {
    String count = "condor_cod request --count 11 --free-only --id-file ids";
    desk(count);
    Await.until("the collector to show the claims", () -> shown("NumCODClaims > 0") == 4);
    desk("condor_cod release --id-file ids; " + count);
    assertThat(claimedMachines()).hasSize(11).doesNotContain("e3");
  }

  @Test
  void rankAndCoresChooseTheMachineAndOthersSeeThem() {
    assertThat(desk("condor_cod run --scratch --rank TotalMemory -- uname -n"))
        .isEqualTo("e4.pool.test\n");
    String seen =
        desk(
            """
        condor_cod run --scratch --cpus 6 -- sleep 600 & job=$!
        until condor_cod list --long | grep sleep; do :; done
        condor_cod slots -name e4.pool.test
        kill $job; wait $job || true
        """);
    assertThat(seen)
        .containsPattern("1\\.0 +sleep +(desk|10\\.77\\.0\\.100)")
        .containsPattern(E4 + " +2 ");
  }

  @Test
  void processesThatWantSeveralCoresAtOnceDoNotOverbook() {
    desk(
        "for i in 1 2 3 4; do condor_cod request --quiet --cpus 4 --free-only >/dev/null & done; wait");
    assertThat(claimedMachines()).containsExactly("e4", "e4");
  }

  @Test
  void aTerminalIsToldWhoseJobIsSuspended() {
    String busy =
        site.on(
                "cm",
                "condor_status -af Name -constraint 'Activity == \"Busy\" && !(DynamicSlot ?: false)'")
            .strip();
    for (String command : List.of("run --scratch", "ssh")) {
      assertThat(
              desk(
                  "script -qec 'condor_cod "
                      + command
                      + " -name "
                      + busy
                      + " -- true' /dev/null </dev/null"))
          .contains("Running on " + busy + ". A batch job of batch is suspended.");
    }
  }

  @Test
  void aDrainingMachineComesLastWithAWarning() {
    site.on("cm", "condor_drain e4.pool.test");
    try {
      Await.until("the collector to show it", () -> shown("Draining") == 1);
      assertThat(desk("condor_cod slots").lines())
          .last()
          .asString()
          .startsWith(E4)
          .endsWith("(draining)");
      assertThat(desk("condor_cod request --count 5 2>&1")).doesNotContain("e4.pool.test");
      assertThat(desk("condor_cod request --quiet -name e4.pool.test 2>&1 >/dev/null"))
          .contains("e4.pool.test is draining");
    } finally {
      site.on("cm", "condor_drain -cancel e4.pool.test");
      Await.until("the collector to show it", () -> shown("Draining") == 0);
    }
  }

  @Test
  void everyMachineRunsWhereItCanAndNamesTheRest() {
    site.link("e2", false);
    Exit exit =
        Exit.of(
            site.desk(
                "alice",
                "condor_cod run --every-machine --label --scratch -timeout 20 -- uname -n"));
    Exit single =
        Exit.of(
            site.desk(
                "alice", "condor_cod run --scratch --rank 'Machine == \"e2.pool.test\"' -- true"));
    site.link("e2", true);
    assertThat(single.status()).isZero();
    assertThat(single.err()).contains("Trying another startd", "e2.pool.test");
    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.out().lines().map(line -> line.replaceFirst("slot\\d@", "")))
        .containsExactlyInAnyOrder(
            "e1.pool.test: e1.pool.test",
            "e3.pool.test: e3.pool.test",
            "e4.pool.test: e4.pool.test");
    assertThat(exit.err()).contains("e2.pool.test:9618", "The job did not run on e2.pool.test.");
  }

  @Test
  void aGatewayWithNoStartdOfItsOwnSaysSo() {
    assertThat(
            desk(
                """
        condor_cod serve --listen 0 2>log & server=$!
        until grep WARNING log; do sleep 0.1; done
        kill $server; wait $server
        """))
        .contains("-pool cm.pool.test");
  }
}
