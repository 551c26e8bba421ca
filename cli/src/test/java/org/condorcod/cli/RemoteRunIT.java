package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** {@code run} on pools as sites set them up, where no folder is shared. */
class RemoteRunIT {
  @ParameterizedTest
  @Versions
  void carriesInputOutputFilesAndTheStatus(Condor version) {
    var user = new RemoteUser(version);
    Exit exit =
        user.run(
            """
            head -c 1500000 /dev/urandom >data
            printf '#!/bin/sh\\nid -un; cat; echo oh >&2; cp data copy; exit 7\\n' >job.sh
            chmod +x job.sh
            echo input | condor_cod run --stdin --upload job.sh --upload data --download copy -- ./job.sh ||
              echo "status $?"
            cmp data copy
            ls -A
            """);
    assertThat(exit)
        .isEqualTo(new Exit(0, "coduser2\ninput\nstatus 7\ncopy\ndata\njob.sh\n", "oh\n"));
    assertThat(user.pool().claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void usesAHeldClaimAndSaysWhereTheJobRuns(Condor version) {
    var user = new RemoteUser(version);
    Exit exit =
        user.run(
            """
            condor_cod request --quiet -lease 600 --id-file id
            trap 'condor_cod release --id-file id >/dev/null' EXIT
            condor_cod run --id-file id -- sh -c 'echo r >result; cat result'
            test ! -e result
            test ! -e /run/execute
            condor_cod run --id-file id --directory /run/execute -- pwd
            condor_cod run --id-file id --json -- /no/such 2>/dev/null || condor_cod list --json
            """);
    List<String> lines = exit.outOrFail().lines().toList();
    assertThat(lines).startsWith("r", "/run/execute");
    assertThat(exit.err()).containsOnlyOnce("scratch folder");
    assertThat(TestCli.json(lines.get(2)).get("reason").asText()).isEqualTo("JOB_NOT_STARTED");
    assertThat(TestCli.json(lines.get(3)).findValuesAsText("state")).containsExactly("Idle");
    assertThat(user.pool().claims()).isEmpty();
  }

  @Test
  @Extended
  void activateWithALeaseEndsTheJobWhenItRunsOut() {
    var user = new RemoteUser(Condor.V23);
    String seconds = "600." + System.nanoTime();
    user.run(
            """
            condor_cod request --quiet -lease 8 --id-file id
            echo '[Cmd = "/bin/sleep"; Arguments = "%s"; Iwd = "/"]' >job
            condor_cod activate --id-file id --lease 8 -jobad job
            """
                .formatted(seconds))
        .outOrFail();
    Await.until("the job to start", () -> !Processes.withMarker(seconds).isEmpty());
    Await.until("the job to end", () -> Processes.withMarker(seconds).isEmpty());
    Await.until("the claim to go", () -> user.pool().claims().isEmpty());
  }

  @Test
  void exitsWith125WhereTheStatusCannotBeLearned() {
    try (Pool pool = Pool.start(Condor.V25, "production", "ENABLE_PEEK_JOB = false")) {
      Exit exit = new RemoteUser(pool).run("condor_cod run --json -- /bin/true");

      assertThat(exit.status()).as("%s", exit).isEqualTo(125);
      assertThat(exit.err()).contains("exit status is unknown");
      assertThat(TestCli.json(exit).at("/claims/0/exitStatus").isNull()).isTrue();
      assertThat(pool.claims()).isEmpty();
    }
  }
}
