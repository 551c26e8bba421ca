package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Versions;
import org.condorcod.testing.VirtualMachine;
import org.condorcod.testing.Vm;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

/** Debian's package as a site runs it: under systemd, with each job in a cgroup of its own. */
@Vm
@ParameterizedClass
@Versions
class SystemdIT {
  private static final String BATCH_JOB =
      """
      condor_submit - <<END
      executable = /bin/sh
      arguments = "-c 'while sleep 1; do echo >>ticks; done'"
      transfer_executable = false
      should_transfer_files = yes
      request_memory = 64
      request_disk = 1024
      queue
      END
      """;

  private static VirtualMachine machine;

  @Parameter Condor version;
  @TempDir Path temp;

  @BeforeParameterizedClassInvocation
  static void boot(Condor version) {
    machine = VirtualMachine.start(version);
    machine.runAs("coduser2", BATCH_JOB);
    Await.until("the batch job to start", () -> !ticks().isEmpty());
  }

  @AfterParameterizedClassInvocation
  static void switchOff() {
    if (machine != null) {
      machine.close();
    }
  }

  @AfterEach
  void noClaimIsLeftAndTheBatchJobGoesOn() {
    assertThat(
            machine.runAs(
                "root", "condor_status -direct $(condor_status -af MyAddress | head -n 1) -long"))
        .contains("Version: " + version.major() + ".")
        .doesNotContainPattern("COD\\d+_ClaimState");
    String before = ticks();
    Await.until("the batch job to go on", () -> !ticks().equals(before));
    assertThat(machine.runAs("coduser2", "condor_q -af NumJobStarts")).isEqualTo("1\n");
  }

  @Test
  void runCarriesFilesAndTheStatusOfAJobInItsOwnCgroup() {
    String out =
        user(
            """
            echo sent >input
            condor_cod run -timeout 2m --upload input --download output -- \\
              sh -c 'id -un; cat /proc/self/cgroup; cp input output; exit 7' || echo "status $?"
            cat output
            """);
    assertThat(out).matches("coduser\n0::/.*htcondor.*\nstatus 7\nsent\n");
    assertThat(machine.runAs("root", "cat /proc/$(pgrep -o -u coduser2 -x sh)/cgroup"))
        .doesNotContain(out.lines().toList().get(1) + "\n");
  }

  @Test
  void aJobReallyStopsContinuesAndEnds() {
    user(
        """
        condor_cod request -timeout 2m --quiet --id-file id
        echo '[Cmd = "/bin/sleep"; Arguments = "6000"; Iwd = "/"]' >job
        condor_cod activate -timeout 2m --id-file id -jobad job
        """);
    Await.until("the job to start", () -> jobState().equals("S"));
    user("condor_cod suspend -timeout 2m --id-file id");
    assertThat(jobState()).isEqualTo("T");
    user("condor_cod resume -timeout 2m --id-file id");
    assertThat(jobState()).isIn("S", "R");
    user("condor_cod release -timeout 2m --id-file id");
    assertThat(jobState()).isEmpty();
  }

  private String user(String script) {
    var shell = new UserShell(temp, machine.environment());
    return Exit.of(shell.script(script), Duration.ofMinutes(5)).outOrFail();
  }

  private static String jobState() {
    String script = "for job in $(pgrep -xf '.*sleep 6000'); do ps -o state= $job; done";
    return machine.runAs("root", script).strip();
  }

  private static String ticks() {
    return machine.runAs(
        "root", "find /var/lib/condor/execute -ignore_readdir_race -name ticks -printf %s");
  }
}
