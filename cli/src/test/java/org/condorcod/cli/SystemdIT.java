package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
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
  private static final String STATIC_SLOTS =
      "SLOT_TYPE_1 = cpus=1\nSLOT_TYPE_1_PARTITIONABLE = false\nNUM_SLOTS_TYPE_1 = 2\n";
  private static final String VOLUMES =
      "STARTD_ENFORCE_DISK_LIMITS = true\nLVM_BACKING_FILE_SIZE_MB = 1024\n";

  /** It holds that many MB, and adds a byte a second to its file. */
  private static final String BATCH_JOB =
      """
      cat >batch.py <<END
      import time
      held = b"x" * (%1$d << 20)
      while True:
          open("ticks", "a").write(".")
          time.sleep(1)
      END
      condor_submit - <<END
      executable = /usr/bin/python3
      arguments = batch.py
      transfer_executable = false
      transfer_input_files = batch.py
      should_transfer_files = yes
      request_memory = %1$d + 60
      request_disk = 102400
      queue
      END
      """;

  private static VirtualMachine machine;
  @Parameter Condor version;
  @TempDir Path temp;

  @BeforeParameterizedClassInvocation
  static void boot(Condor version) {
    machine = VirtualMachine.start(version);
  }

  @AfterParameterizedClassInvocation
  static void switchOff() {
    if (machine != null) {
      machine.close();
    }
  }

  private static void startWith(String settings, int batchMegabytes) {
    machine.configure(settings);
    machine.runAs("coduser2", BATCH_JOB.formatted(batchMegabytes));
    Await.until("the batch job to start", () -> !ticks().isEmpty());
  }

  @AfterEach
  void noClaimIsLeftAndTheBatchJobGoesOn() {
    String slots = "condor_status -direct $(condor_status -af MyAddress | head -n 1) -long";
    assertThat(machine.runAs("root", slots)).contains("Version: " + version.major() + ".");
    Await.until("the claims to go", () -> !machine.runAs("root", slots).contains("_ClaimState"));
    awaitATick();
    assertThat(machine.runAs("coduser2", "condor_q -af NumShadowStarts JobStatus"))
        .isEqualTo("1 2\n");
  }

  @Test
  void stockSettings() {
    startWith("", 1);
    assertRuns("");
    assertObeys("");
    assertThat(user("cod doctor --job"))
        .contains("closes the machine", "Nothing limits", "can read the startd's log");
  }

  @Test
  void staticSlots() {
    startWith(STATIC_SLOTS, 1);
    assertRuns(busySlot());
    assertObeys(busySlot());
    assertLeaseEndsAJob(busySlot());
  }

  /** The batch job is the larger of the two when memory runs out. */
  @Test
  void aJobThatTakesTooMuchMemoryGoesFirst() {
    startWith("", 950);
    assertThat(user("cod run --scratch -- tail /dev/zero 2>&1 || echo \"status $?\""))
        .contains("memory ran out", "status 125");
  }

  @Test
  void theRecommendedConfiguration() throws IOException {
    String manual = Files.readString(Path.of("../docs/startd-setup.md"));
    String recommended = manual.split("## A recommended configuration", -1)[1].split("```", -1)[1];
    startWith(recommended.replace("2048", "300").replace("alice, bob", "coduser"), 400);
    assertThat(user("cod doctor")).contains("memory is limited").doesNotContain("PROBLEM");
    assertThat(user("cod run --scratch -- python3 -c 'b\"x\" * (500 << 20)' 2>&1 || true"))
        .contains("memory ran out");
    assertObeys("");
  }

  /** HTCondor 23.9 ignores this setting. */
  @Test
  void aCgroupForAllDaemons() {
    startWith(STATIC_SLOTS + "CGROUP_ALL_DAEMONS = true", 1);
    assertRuns("");
    String doctor = user("cod doctor --job " + busySlot() + " || true");
    String run = user("cod run --scratch " + busySlot() + " -- echo ran 2>&1 || true");
    if (version == Condor.V25) {
      assertThat(List.of(doctor, run)).allMatch(text -> text.contains("would kill the batch job"));
    } else {
      assertThat(run).isEqualTo("ran\n");
    }
    activate("");
    assertReleases();
  }

  @Test
  void aCgroupForAllDaemonsButTheStartd() {
    startWith(STATIC_SLOTS + "CGROUP_ALL_DAEMONS = true\nSTARTD.CGROUP_ALL_DAEMONS = false", 1);
    assertObeys(busySlot());
  }

  @Test
  void hidepid() {
    startWith("", 1);
    machine.runAs("root", "mount -o remount,hidepid=2 /proc");
    try {
      assertObeys("");
      assertLeaseEndsAJob("");
    } finally {
      machine.runAs("root", "mount -o remount,hidepid=0 /proc");
    }
  }

  @Test
  void pidNamespaces() {
    // With cgroups as well, HTCondor 23.9 starts no job at all.
    startWith("USE_PID_NAMESPACES = true" + (version == Condor.V23 ? "\nBASE_CGROUP =" : ""), 1);
    assertThat(activate("")).contains("USE_PID_NAMESPACES");
    assertReleases();
    assertLeaseEndsAJob("");
  }

  @Test
  void thickVolumes() {
    startWith(VOLUMES + "LVM_USE_THIN_PROVISIONING = false", 1);
    assertThat(user("cod doctor")).contains("LVM_USE_THIN_PROVISIONING = true");
    if (version == Condor.V25) {
      assertThat(activate("")).contains("thick LVM volume");
      assertReleases();
    } else {
      // Beside a batch job, 23 finds no room for the volume.
      assertThat(user("cod run --scratch -- true 2>&1 || true"))
          .contains("could not start", "volume");
    }
  }

  @Test
  void thinVolumes() {
    startWith(VOLUMES + "LVM_USE_THIN_PROVISIONING = true", 1);
    assertRuns("");
  }

  private void assertRuns(String target) {
    String out =
        user(
            """
        echo sent >input
        cod run %s --upload input --download output -- \\
          sh -c 'id -un; cat /proc/self/cgroup; cp input output; exit 7' || echo "status $?"
        cat output
        """
                .formatted(target));
    assertThat(out).matches("coduser\n0::/.+\nstatus 7\nsent\n");
    assertThat(machine.runAs("root", "cat /proc/$(pgrep -o -u coduser2 python3)/cgroup"))
        .doesNotContain(out.lines().toList().get(1) + "\n");
  }

  private void assertObeys(String target) {
    activate(target);
    user("cod suspend --id-file id");
    assertThat(jobState()).isEqualTo("T");
    awaitATick();
    user("cod resume --id-file id");
    assertThat(jobState()).isIn("S", "R");
    assertReleases();
  }

  private void assertReleases() {
    user("cod release --id-file id; rm id");
    assertThat(jobState()).isEmpty();
  }

  private void assertLeaseEndsAJob(String target) {
    activate(target, "--lease 20");
    Await.until("the lease to end the job", () -> jobState().isEmpty());
  }

  /** Returns the warnings. */
  private String activate(String target, String... options) {
    String warnings =
        user(
            """
        rm -f id
        cod request --quiet --id-file id %s >/dev/null
        echo '[Cmd = "/bin/sleep"; Arguments = "6000"; Iwd = "/"]' >job
        cod activate --id-file id -jobad job %s 2>&1 >/dev/null
        """
                .formatted(target, String.join(" ", options)));
    Await.until("the job to start", () -> jobState().equals("S"));
    return warnings;
  }

  /** Runs a script in which {@code cod} is our command, with time for an emulated machine. */
  private String user(String script) {
    String cod = "cod() { verb=$1; shift; condor_cod $verb -timeout 2m \"$@\"; }\n";
    var shell = new UserShell(temp, machine.environment());
    return Exit.of(shell.script(cod + script), Duration.ofMinutes(5)).outOrFail();
  }

  private static String busySlot() {
    return "-name " + machine.runAs("coduser2", "condor_q -af RemoteHost").strip();
  }

  private static String jobState() {
    String script = "for job in $(pgrep -xf '[^ ]*sleep 6000'); do ps -o state= $job || true; done";
    return machine.runAs("root", script).strip();
  }

  private static void awaitATick() {
    String before = ticks();
    Await.until("the batch job to go on", () -> !ticks().equals(before));
  }

  /** Through the process, since a job's volume is mounted for it alone. */
  private static String ticks() {
    return machine.runAs(
        "root",
        "for job in $(pgrep -u coduser2 python3); do stat -c %s /proc/$job/cwd/ticks || true; done");
  }
}
