package org.condorcod.stub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.condorcod.stub.RawClient.reply;
import static org.condorcod.stub.RawClient.succeeded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.wire.Command;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Processes;
import org.junit.jupiter.api.Test;

/** What a job's starter does. The stub and real HTCondor 23 and 25 all pass these tests. */
abstract class StarterConformance extends ConformanceFixture {
  private static final String OUT = "Out = true";
  private static final String FILES =
      "printf 0123456789; printf oops >&2; /bin/mkdir d; printf abcdef >d/a; printf uvwxyz >b;"
          + " : >empty; : >private; /bin/ln -s /bin/sh link; exec nap";

  /** A running job, and a client of its starter. */
  private record Started(String id, DaemonAddress address, RawClient starter, Path scratch) {
    Peeked peek(String... request) {
      return Peeked.from(starter, true, request);
    }
  }

  @Test
  void sendsOutputFromAnOffset() {
    Started job = start(FILES);
    Peeked both = job.peek(OUT, "OutOffset = 4", "Err = true", "ErrOffset = 1");
    assertThat(both.files()).containsExactly("456789", "ops");
    assertThat(both.names()).containsExactly("0", "1");
    assertThat(both.offsets()).containsExactly(startd.version() == Condor.V25 ? 0L : 4L, 1L);
    assertThat(both.reply().names())
        .containsExactlyInAnyOrder("Result", "TransferFiles", "TransferOffsets");

    Peeked pastTheEnd = job.peek(OUT, "OutOffset = 99", "Err = true");
    assertThat(pastTheEnd.files()).containsExactly("", "oops");
    assertThat(pastTheEnd.offsets()).containsExactly(10L, 0L);
    assertThat(job.peek("Out = false").files()).isEmpty();
  }

  @Test
  void sharesMaxTransferBytesAmongTheFilesInOrder() {
    Started job = start(FILES);
    String[] fromStart = {OUT, "OutOffset = 0", "Err = true", "ErrOffset = 0", ""};
    Map.of(12, List.of("0123456789", "oo"), 3, List.of("012", ""))
        .forEach(
            (limit, files) -> {
              fromStart[4] = "MaxTransferBytes = " + limit;
              assertThat(job.peek(fromStart).files()).isEqualTo(files);
            });

    Peeked tail = job.peek(OUT, "OutOffset = -1", "MaxTransferBytes = 3");
    assertThat(tail.files()).containsExactly("789");
    assertThat(tail.offsets()).containsExactly(7L);

    Peeked sizes = job.peek("TransferFiles = {\"out\", \"b\", \"empty\"}", "MaxTransferBytes = 0");
    assertThat(sizes.files()).containsExactly("", "", "");
    assertThat(sizes.offsets()).containsExactly(10L, 6L, 0L);
  }

  @Test
  void takesAMissingNumberForZero() {
    Started job = start(FILES);
    assertThat(job.peek(OUT, "MaxTransferBytes = 3").files()).containsExactly("012");
    assertThat(job.peek(OUT, "MaxTransferBytes = undefined").files()).containsExactly("");
  }

  @Test
  void givesTheLastOffsetToTheFirstNamedFile() {
    Started job = start(FILES);
    Peeked named = job.peek("TransferFiles = {\"d/a\", \"b\"}", "TransferOffsets = {1, 4}");
    assertThat(named.names()).containsExactly("d/a", "b");
    assertThat(named.files()).containsExactly("ef", "uvwxyz");
    assertThat(named.offsets()).containsExactly(4L, 0L);

    Peeked twice = job.peek(OUT, "TransferFiles = {\"out\", \"err\"}");
    assertThat(twice.names()).containsExactly("0", "err");
  }

  @Test
  void servesOnlyListedFilesInsideTheScratchFolder() {
    Started job = start(FILES);
    assertThat(job.peek("TransferFiles = {\"private\"}").error())
        .isEqualTo("File private requested but not authorized to be sent.");
    assertThat(job.peek("TransferFiles = {1}").error())
        .isEqualTo("Could not evaluate transfer list.");
    assertThat(job.peek("TransferFiles = {\"later\"}").error())
        .isEqualTo(
            "Unable to resolve file %s/later to real path. (errno=2, No such file or directory)"
                    .formatted(job.scratch())
                + " (retry)");
    assertThat(job.peek("TransferFiles = {\"link\"}").error())
        .startsWith("Invalid symlink or filename (/")
        .endsWith("sh) outside sandbox (" + job.scratch() + ")");
  }

  /** The client's flags rely on this. */
  @Test
  void readsAFileOnlyForItsBytesAndNeverListsItsFolder() throws IOException {
    Started job = start(FILES);
    Path file = job.scratch().resolve("d/a");
    FileTime old = FileTime.fromMillis(0);
    for (Path path : List.of(file, file.getParent())) {
      Files.setAttribute(path, "lastAccessTime", old);
    }

    job.peek("TransferFiles = {\"d/a\"}", "MaxTransferBytes = 0");
    assertThat(Files.getAttribute(file, "lastAccessTime")).isEqualTo(old);
    job.peek("TransferFiles = {\"d/a\"}");

    assertThat(Files.getAttribute(file, "lastAccessTime")).isNotEqualTo(old);
    assertThat(Files.getAttribute(file.getParent(), "lastAccessTime")).isEqualTo(old);
  }

  @Test
  void looksForOutputInTheScratchFolderEvenIfTheJobRunsElsewhere() {
    Started job = start(job("echo out; exec nap").directory(startd.folder().toString()));
    assertThat(job.peek(OUT).error()).startsWith("Unable to resolve file " + job.scratch());
  }

  @Test
  void sendsALargeFileInChunks() throws IOException {
    assertSendsEveryByte(true);
  }

  @Test
  void hasItsOwnPortWithoutASharedOneAndSendsNoFramesUnderOlderCiphers() throws IOException {
    use(Subject.Setup.OWN_PORTS_AND_OLD_CIPHER);
    Started job = assertSendsEveryByte(false);
    assertThat(job.address().sharedPortId()).isEmpty();
    assertThat(job.address().port()).isNotEqualTo(startd.address().port());
    assertThat(cod.setting("NO_SUCH_SETTING")).containsExactly("");
    assertGoesWithItsJob(job);
  }

  private Started assertSendsEveryByte(boolean framed) throws IOException {
    Started job = start(FILES);
    byte[] bytes = new byte[600_001];
    new Random(1).nextBytes(bytes);
    Files.write(job.scratch().resolve("b"), bytes);
    String request = "TransferFiles = {\"b\", \"d/a\", \"empty\", \"err\"}";
    List<String> files = Peeked.from(job.starter(), framed, OUT, request).files();
    assertThat(files.get(1).getBytes(ISO_8859_1)).isEqualTo(bytes);
    assertThat(files).containsExactly("0123456789", files.get(1), "abcdef", "", "oops");
    return job;
  }

  @Test
  void hangsUpOnAllButTheUserInTheJobsAd() {
    Started job = start(FILES);
    RawClient other = clientOf(job.address(), "coduser2");
    for (Command command : List.of(Command.STARTER_PEEK, Command.START_SSHD)) {
      assertThatThrownBy(() -> reply(other.begin(command, ClassAd.parse(OUT))))
          .isInstanceOf(CodException.class);
    }
    assertThat(job.peek(OUT).files()).containsExactly("0123456789");

    sleeper.kill();
    cod.awaitState(job.id(), "Idle");
    Started foreign = start(job(FILES).set("User", Expr.of("coduser@elsewhere")));
    assertThatThrownBy(() -> foreign.peek(OUT)).isInstanceOf(CodException.class);
  }

  @Test
  void goesWithItsJobAndKillsWhatThatLeftBehind() {
    assertGoesWithItsJob(start(job("(/usr/bin/setsid nap &); nap & exec nap"), 3));
  }

  @Test
  void missesAnOrphanThatHasClearedItsEnvironment() {
    Started job = start(job("(/usr/bin/env -i nap &); exec nap"), 2);
    firstProcess().destroyForcibly();
    cod.awaitState(job.id(), "Idle");
    assertThat(sleeper.processes()).hasSize(1);
  }

  private void assertGoesWithItsJob(Started job) {
    assertThat(job.peek().reply().bool("Result")).contains(true);
    firstProcess().destroyForcibly();
    cod.awaitState(job.id(), "Idle");
    assertThatThrownBy(job::peek).isInstanceOf(CodException.class);
    sleeper.awaitGone();
    assertThat(job.scratch()).doesNotExist();
  }

  @Test
  void leavesItsJobRunningIfItIsKilledAndTheStartdHasLostIt() {
    Started job = start("exec nap");
    firstProcess().parent().orElseThrow().destroyForcibly();
    cod.awaitState(job.id(), "Idle");
    sleeper.awaitAsleep(startd.losesJobs() ? 1 : 0);
    assertThat(Files.exists(job.scratch())).isEqualTo(startd.losesJobs());
  }

  @Test
  void hasAnAddressThatFollowsFromTheStartdsPidAndStatistics() {
    long before = processesCreated();
    Started job = start("exec nap");
    long sequence = processesCreated();
    long pid = Long.parseLong(cod.setting("PID").get(0));
    String slot = "slot" + cod.slotOf(job.id()).integer("SlotID").orElseThrow();

    assertThat(sequence).isEqualTo(before + 1);
    String name = "%s_%s_%04x_".formatted(slot, pid, secondDrand48(pid));
    assertThat(job.address()).isEqualTo(startd.address().withSharedPortId(name + sequence));
    assertThat(cod.query()).noneMatch(ad -> ad.has("DCCreate_ProcessTot"));

    RawClient wrong = clientOf(startd.address().withSharedPortId(name + "99999"), "coduser");
    assertThatThrownBy(() -> Peeked.from(wrong, true, OUT)).isInstanceOf(CodException.class);
  }

  private long processesCreated() {
    ClassAd slot = cod.query("STATISTICS_TO_PUBLISH = \"DC:2\"").get(0);
    return slot.integer("DCCreate_ProcessTot").orElse(0);
  }

  /** Its top 16 bits. Java's generator is drand48's, but for how it takes the seed. */
  private static int secondDrand48(long seed) {
    Random random = new Random((seed << 16 | 0x330E) ^ 0x5DEECE66DL);
    random.nextInt();
    return (int) (float) (Integer.toUnsignedLong(random.nextInt()) / 65536.0);
  }

  @Test
  void tellsItsSettings() {
    assertThat(cod.setting("nap_Universe"))
        .hasSize(5)
        .startsWith("vanilla", "NAP_UNIVERSE = vanilla");
    assertThat(cod.setting("NAP_Cmd")).startsWith("\"/bin/sleep\"");
    assertThat(cod.setting("UID_DOMAIN")).startsWith(startd.domain());
    for (String undefined : List.of("NOSUCH_Universe", "ENABLE_PEEK_JOB", "CGROUP_ALL_DAEMONS")) {
      assertThat(cod.setting(undefined)).containsExactly("");
    }
  }

  @Test
  void refusesWhatTheMachineDoesNotOffer() {
    use(Subject.Setup.ROOT_WITHOUT_PEEK_OR_SSHD);
    Started job = start(FILES);
    assertThat(cod.setting("ENABLE_PEEK_JOB")).startsWith("false");
    assertThat(job.peek(OUT).error()).isEqualTo("Rejecting request, because ENABLE_PEEK_JOB=false");
    ClassAd ssh = ClassAd.parse("SSHKeyGenArgs = \"-t ed25519\"");
    assertThat(reply(job.starter().begin(Command.START_SSHD, ssh)).lines())
        .containsExactlyInAnyOrder(
            "Result = false",
            "ErrorString = \"Failed, because sshd not correctly configured"
                + " (SSH_TO_JOB_SSHD=/no/sshd): No such file or directory.\"");
  }

  @Test
  void takesTheAccountFromUserIn25AndFromOwnerIn23() {
    use(Subject.Setup.ROOT_WITHOUT_PEEK_OR_SSHD);
    Job.Builder job = Job.command("/bin/true");
    boolean needsUser = startd.version() == Condor.V25;
    assertThat(runToEnd(job.build()).isEmpty()).isEqualTo(needsUser);
    assertThat(runToEnd(job.set("User", Expr.of("ghost@x")).build()).isEmpty())
        .isEqualTo(needsUser);
    assertThat(runToEnd(job.set("User", Expr.of("coduser@x")).build())).contains("return value 0");
  }

  @Test
  void givesTheJobAPrivateFolderThatIsNamedAfterTheStarter() throws IOException {
    Started job = start("echo $PPID; pwd; /bin/ls -A; exec nap");
    List<String> lines = job.peek(OUT).files().get(0).lines().toList();
    String nested = startd.version() == Condor.V25 ? "/scratch" : "";
    assertThat(job.scratch().toString()).endsWith("/execute/dir_" + lines.get(0) + nested);
    assertThat(lines.subList(1, lines.size()))
        .containsExactly(job.scratch().toString(), ".job.ad", ".machine.ad", "err", "out");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(job.scratch())))
        .isEqualTo("rwx------");
    assertThat(job.scratch().resolve(".machine.ad")).isEmptyFile();
  }

  @Test
  void passesTheWholeAdToTheJobButNotTheClaimsId() throws IOException {
    String payload = "aZ9+/".repeat(200_000);
    Started job =
        start(job("exec nap").set("Payload", Expr.of(payload)).set("Quoted", Expr.of("a\"b\\c é")));
    List<String> lines = Files.readAllLines(job.scratch().resolve(".job.ad"));
    assertThat(lines.contains("Payload = \"" + payload + "\"")).isTrue();
    assertThat(lines.stream().filter(line -> !line.startsWith("Payload")))
        .contains(
            "Quoted = \"a\\\"b\\c é\"",
            "Command = \"CA_ACTIVATE_CLAIM\"",
            "Iwd = \"" + job.scratch() + "\"",
            "OrigCmd = \"/bin/sh\"",
            "Owner = \"coduser\"")
        .noneMatch(line -> line.startsWith("ClaimId"))
        .isSortedAccordingTo(String.CASE_INSENSITIVE_ORDER);
  }

  @Test
  void setsItsOwnVariablesOverTheJobs() {
    Map<String, String> wanted = Map.of("TMPDIR", "x", "_CONDOR_SCRATCH_DIR", "x", "A", "x");
    Started job = start(job("echo $PPID $$; /usr/bin/env; exec nap").environment(wanted));
    List<String> lines = job.peek(OUT).files().get(0).lines().toList();
    String[] pids = lines.get(0).split(" ", -1);
    String startdPid = cod.setting("PID").get(0);
    assertThat(lines)
        .contains(
            "A=x",
            "BATCH_SYSTEM=HTCondor",
            "TMPDIR=" + job.scratch(),
            "_CONDOR_JOB_IWD=" + job.scratch(),
            "_CONDOR_JOB_AD=" + job.scratch() + "/.job.ad",
            "_CONDOR_MACHINE_AD=" + job.scratch() + "/.machine.ad",
            "_CONDOR_JOB_PIDS=",
            "_CONDOR_SLOT=")
        .anyMatch(line -> line.matches(ancestor(pids[0], pids[1])))
        .anyMatch(line -> line.matches(ancestor(startdPid, pids[0])))
        .noneMatch(line -> line.startsWith("PATH="));
    assertThat(lines.contains("CONDOR_STARTER_PID=" + pids[0]))
        .isEqualTo(startd.version() == Condor.V25);
  }

  private static String ancestor(String parent, String child) {
    return "_CONDOR_ANCESTOR_" + parent + "=" + child + ":\\d+:\\d+";
  }

  @Test
  void standsBetweenTheStartdAndTheJob() {
    Started job = start(job("exec nap").id(7, 2));
    ProcessHandle starter = firstProcess().parent().orElseThrow();
    String slot = "slot" + cod.slotOf(job.id()).integer("SlotID").orElseThrow();
    String arguments =
        "condor_starter -f -append cod -header (%s:COD%s) -job-cluster 7 -job-proc 2 -job-input-ad - "
            .formatted(slot, ClaimId.parse(job.id()).sequence());
    assertThat(Processes.withMarker(arguments)).contains(starter);
    assertThat(starter.children()).containsExactly(firstProcess());
    assertThat(Processes.withMarker("condor_startd")).contains(starter.parent().orElseThrow());
  }

  @Test
  void startsTheJobWithPipeIgnoredAndNoOtherOpenFile() {
    Started job = start("/bin/ls /proc/$$/fd; exec nap");
    assertThat(job.peek(OUT).files()).containsExactly("0\n1\n2\n");
    String status = Subject.read(Path.of("/proc/" + firstProcess().pid(), "status"));
    long ignored = Long.parseUnsignedLong(status.replaceAll("(?s).*SigIgn:\t(\\w+).*", "$1"), 16);
    // A real job also inherits an ignored INT from whatever started the pool.
    long standardSignalsButInt = 0x7FFF_FFFD;
    assertThat(ignored & standardSignalsButInt).isEqualTo(1 << (13 - 1));
  }

  @Test
  void writesARelativeUserLogIntoTheScratchFolder() {
    Job job = job("exec nap").userLog("log").build();
    running(job);
    assertThat(scratch().resolve("log")).content().contains("Job executing on host: <");
  }

  private Job.Builder job(String script) {
    return sleeper.script(script).toBuilder()
        .output("out")
        .error("err")
        .set("TransferOutput", Expr.of("d/a, b,empty later,link"))
        .set("User", Expr.of("coduser@" + startd.domain()));
  }

  private Started start(String script) {
    return start(job(script));
  }

  private Started start(Job.Builder job) {
    return start(job, 1);
  }

  private Started start(Job.Builder job, int processes) {
    String id = claim();
    Path log = startd.folder().resolve("log" + claimed.size());
    succeeded(cod.activate(id, job.userLog(log.toString()).build().ad()));
    sleeper.awaitAsleep(processes);
    DaemonAddress address = Subject.starterIn(log);
    return new Started(id, address, clientOf(address, "coduser"), scratch());
  }

  /** The job's process whose parent is the starter. */
  private ProcessHandle firstProcess() {
    List<ProcessHandle> starters = Processes.withMarker("condor_starter -f ");
    return sleeper.processes().stream()
        .filter(process -> process.parent().filter(starters::contains).isPresent())
        .findFirst()
        .orElseThrow();
  }

  private Path scratch() {
    String environment = Subject.read(Path.of("/proc/" + firstProcess().pid(), "environ"));
    return Path.of(environment.replaceAll("(?s).*_CONDOR_SCRATCH_DIR=([^\0]*).*", "$1"));
  }
}
