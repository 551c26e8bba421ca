package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.condorcod.error.Reason;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** What HTCondor's own tools print gives the right job, or an error that names the form. */
class JobFormsIT {
  private static final String SUBMIT =
      """
      executable = /bin/echo
      arguments = "'a b' $(Process) C:\\x\\ ""q"" <&> é"
      output = out
      """;

  @ParameterizedTest
  @Versions
  void eachForm(Condor version) throws IOException {
    try (Pool pool = Pool.start(version, "batch");
        CodClient cod = Fixtures.client(pool)) {
      var tools = new Tools(pool, pool.newFolder());
      Files.writeString(tools.folder().resolve("one"), SUBMIT + "queue\n");
      Files.writeString(tools.folder().resolve("two"), SUBMIT + "queue 2\n");
      Await.until("the schedd", () -> tools.run("condor_q 2>&1; true").contains("Total for"));
      tools.run("condor_submit hold=true two && condor_submit hold=true two && condor_rm 2");
      Await.until(
          "the collector", () -> tools.run("condor_q 1.0 -long -global; true").contains("Cmd"));
      Await.until("history", () -> tools.run("condor_history 2 -af ProcId").lines().count() == 2);

      for (String command :
          List.of(
              "condor_q 1.0 -long",
              "condor_q 1.0 -long -global",
              "condor_q 1.0 -long:new",
              "condor_q 1.0 -af:lrng Cmd Arguments Iwd Out",
              "condor_history 2.0 -long",
              "condor_submit -dry-run - one",
              "condor_submit -dry-run ad one >/dev/null && cat ad",
              "condor_submit -verbose hold=true one")) {
        Job job = tools.job(command);
        assertThat(job.warnings()).as(command).isEmpty();
        Files.deleteIfExists(tools.folder().resolve("out"));
        run(cod, pool, job);
        assertThat(tools.folder().resolve("out"))
            .as(command)
            .usingCharset(UTF_8)
            .hasContent("a b 0 C:\\x\\ \"q\" <&> é");
      }

      Map.ofEntries(
              Map.entry("condor_q 1 -long", "more than one job ad"),
              Map.entry("condor_q 1 -long:new", "more than one ad"),
              Map.entry("condor_history 2 -long", "more than one job ad"),
              Map.entry("cat ../spool/history", "more than one job ad"),
              Map.entry("condor_submit -dry-run - two", "more than one job ad"),
              Map.entry("condor_submit -dry-run ad2 two >/dev/null; cat ad2", "more than one job"),
              Map.entry("condor_q 1.0 -json", "is JSON"),
              Map.entry("condor_history 2.0 -jsonl", "is JSON"),
              Map.entry("condor_q 1.0 -xml", "is XML"),
              Map.entry("condor_q 1.0", "is a table of jobs"),
              Map.entry("condor_history 2.0", "is a table of jobs"),
              Map.entry("condor_q 1.0 -af Cmd Arguments", "output of -af"),
              Map.entry("condor_q 1.0 -af:lng Cmd Arguments", "output of -af"),
              Map.entry("condor_q 1.0 -af:lr Cmd Arguments", "output of -af"),
              Map.entry("condor_q 9.0 -long", "has no attributes"))
          .forEach(
              (command, message) ->
                  assertThat(Fixtures.fails(Reason.INVALID_AD, () -> tools.job(command)))
                      .as(command)
                      .hasMessageContaining(message));

      Job ignoring =
          tools.job(
              "condor_submit -dry-run - transfer_input_files=two request_cpus=64"
                  + " periodic_remove=true log=events one");
      assertThat(ignoring.ignoredAttributes())
          .containsExactly("TransferInput", "RequestCpus", "PeriodicRemove", "UserLog");
      Files.deleteIfExists(tools.folder().resolve("out"));
      Files.deleteIfExists(tools.folder().resolve("events"));
      run(cod, pool, ignoring);
      assertThat(tools.folder().resolve("out")).isNotEmptyFile();
      assertThat(tools.folder().resolve("events")).doesNotExist();
    }
  }

  private static void run(CodClient cod, Pool pool, Job job) {
    try (Claim claim = cod.request(Fixtures.anySlot(pool))) {
      claim.activate(job);
      claim.await(Set.of(ClaimState.IDLE), Fixtures.PATIENCE);
    }
  }

  private record Tools(Pool pool, Path folder) {
    String run(String command) {
      return pool.run("env", "-C", folder.toString(), "sh", "-c", command);
    }

    Job job(String command) {
      return Job.read(new ByteArrayInputStream(run(command).getBytes(UTF_8)), "job.ad");
    }
  }
}
