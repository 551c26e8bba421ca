package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Site;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** A user with a token, on a desktop, and a pool of several machines that are busy. */
@Extended
class SiteIT {
  private static final int BATCH_JOBS = 2;

  @AutoClose private static Site site;

  @BeforeAll
  static void startTheSite() {
    site = Site.start();
    Launcher.ofCheckout().run("--version").outOrFail(); // The desktop could not build it.
    for (String host : List.of("e1", "e2", "e3", "e4")) {
      site.batch(host, BATCH_JOBS);
    }
  }

  @ParameterizedTest
  @Versions({"V23, e1", "V25, e2", "V23, e3", "V25, e4"})
  void claimsRunsAndReleasesAndTheBatchJobsLiveOn(Condor version, String host) {
    assertThat(site.on(host, "condor_version")).contains("Version: " + version.major() + ".");
    Await.until("the batch jobs to start", () -> ticks(host).size() == BATCH_JOBS);
    String starters = site.on(host, "ls /var/lib/condor/execute");

    Exit exit =
        Exit.of(
            site.desk(
                "alice",
                """
                condor_cod request --quiet -name %s.pool.test --lease 10m --id-file id
                echo sent >input
                condor_cod run --id-file id --upload input --download output -- \\
                  sh -c 'uname -n; id -un; cp input output; exit 7' || echo "status $?"
                cat output
                condor_cod release --id-file id >/dev/null
                rm -f id output
                """
                    .formatted(host)));

    assertThat(exit.outOrFail().lines())
        .as("%s", exit)
        .containsExactly(host + ".pool.test", "alice", "status 7", "sent");
    assertThat(site.on(host, "condor_status -direct $(uname -n) -long"))
        .contains("MyAddress")
        .doesNotContainPattern("COD\\d+_ClaimState");
    List<String> released = ticks(host);
    Await.until(
        "each batch job to go on", () -> ticks(host).stream().noneMatch(released::contains));
    assertThat(ticks(host)).hasSize(BATCH_JOBS);
    assertThat(site.on(host, "ls /var/lib/condor/execute").lines())
        .as("the folders of the same starters")
        .containsAll(starters.lines().toList());
  }

  @Test
  void doctorChecksEveryMachineAndNamesOneThatIsCutOff() {
    site.link("e3", false);
    Exit exit = Exit.of(site.desk("alice", "condor_cod doctor --every-machine -timeout 10"));
    site.link("e3", true);

    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.out().lines().map(line -> line.replaceFirst(":.*", "")))
        .containsExactly(
            "WARNING  e1.pool.test",
            "WARNING  e2.pool.test",
            "PROBLEM  e3.pool.test",
            "WARNING  e4.pool.test");
    assertThat(exit.out().lines())
        .last()
        .asString()
        .contains("GPUs are hidden", "closes the machine");
  }

  /** Returns a line for each running batch job, which changes with every second that it runs. */
  private static List<String> ticks(String host) {
    String find =
        "find /var/lib/condor/execute -ignore_readdir_race -name ticks -printf '%p %s\\n'";
    return site.on(host, find).lines().toList();
  }
}
