package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.stub.RawClient.assertRefused;
import static org.condorcod.stub.RawClient.reply;
import static org.condorcod.stub.RawClient.succeeded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.condorcod.Job;
import org.condorcod.classad.Expr;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.testing.Await;
import org.condorcod.testing.Needs;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a sound startd does to the processes of a job. No real one at hand can be compared. */
class JobsTest {
  /** A child; an orphan with no environment; one that left the session; a child with neither. */
  private static final String SCATTERED =
      "nap & (env -i nap &); (setsid nap &); env -i setsid nap & wait";

  private static final String STUBBORN = "trap '' TERM; exec nap";

  @AutoClose private final Sleeper sleeper = new Sleeper();
  @AutoClose private final StubStartd stub = StubStartd.start();
  @AutoClose private final RawClient cod = RawClient.of(stub);

  @ParameterizedTest
  @ValueSource(strings = {"Graceful", "Fast"})
  @Needs("pgrep")
  void suspendsResumesAndEndsProcessesWhereverTheyWent(String how) {
    String id = start(sleeper.script(SCATTERED), 4);
    for (int cycle = 0; cycle < 2; cycle++) {
      succeeded(cod.send("SUSPEND", id));
      sleeper.awaitStopped(true);
      succeeded(cod.send("RESUME", id));
      sleeper.awaitStopped(false);
    }
    succeeded(cod.send("SUSPEND", id));
    succeeded(cod.send("RELEASE", id, "VacateType = \"" + how + "\""));
    sleeper.awaitGone();
  }

  @Test
  void clearsUpAfterAJobThatEnds(@TempDir Path folder) throws IOException {
    Path out = folder.resolve("out");
    Job job = sleeper.script("nap & pwd").toBuilder().output(out.toString()).build();
    cod.awaitState(start(job, -1), "Idle");
    assertThat(sleeper.processes()).isEmpty();
    assertThat(Path.of(Files.readString(out).strip())).isAbsolute().doesNotExist();
  }

  @Test
  void wakesASuspendedJobToSendItsKillSig(@TempDir Path folder) {
    Job job =
        sleeper.script("trap 'echo bye; exit' USR1; nap & wait").toBuilder()
            .set("KillSig", Expr.of("SIGUSR1"))
            .directory(folder.toString())
            .output("out")
            .userLog("log")
            .build();
    String id = start(job, 1);
    succeeded(cod.send("SUSPEND", id));
    succeeded(cod.send("DEACTIVATE", id));

    assertThat(folder.resolve("out")).hasContent("bye");
    assertThat(Subject.read(folder.resolve("log")).lines().filter(line -> line.startsWith("0")))
        .map(line -> line.substring(0, 3))
        .containsExactly("001", "010", "011", "004");
  }

  @Test
  void killsAJobThatOutstaysItsVacateTime() {
    String id = start(sleeper.script(STUBBORN), 1);
    Connection pending = cod.begin("DEACTIVATE", id);
    cod.awaitState(id, "Vacating");
    String evicted = " a claim that is being evicted (Vacating)";
    assertRefused(cod.send("SUSPEND", id), "InvalidState", "Cannot suspend" + evicted);
    assertRefused(cod.send("RESUME", id), "InvalidState", "Cannot resume" + evicted);

    stub.advance(Duration.ofMinutes(5));
    assertThat(cod.state(id)).isEqualTo("Vacating");
    stub.advance(Duration.ofMinutes(5));
    succeeded(reply(pending));
    assertThat(sleeper.processes()).isEmpty();
  }

  @Test
  void countsALeaseFromItsLastRenewalAndThenKillsTheJob() {
    String id = cod.claim("JobLeaseDuration = 1000");
    stub.advance(Duration.ofMinutes(10));
    succeeded(cod.send("RENEW", id));
    stub.advance(Duration.ofMinutes(10));
    succeeded(cod.activate(id, sleeper.script(STUBBORN).ad()));
    sleeper.awaitAsleep(1);
    stub.advance(Duration.ofMinutes(10));
    assertThat(stub.claims().get(0).processes()).isEqualTo(sleeper.processes());

    stub.advance(Duration.ofSeconds(400));
    cod.awaitState(id, "Gone");
    assertThat(sleeper.processes()).isEmpty();
  }

  @Test
  void keepsAnExpiredClaimUntilItsLostJobEnds() {
    stub.inject(Defect.LOSES_JOBS);
    String id = cod.claim("JobLeaseDuration = 1000");
    succeeded(cod.activate(id, sleeper.job().ad()));
    sleeper.awaitAsleep(1);
    stub.advance(Duration.ofHours(1));
    assertThat(cod.state(id)).isEqualTo("Running");
    sleeper.kill();
    cod.awaitState(id, "Gone");
  }

  @Test
  void runsAProgramWhosePathLooksLikeAVariable(@TempDir Path folder) throws IOException {
    Path program = Files.copy(Path.of("/bin/sh"), folder.resolve("a=b's"));
    Job.Builder job = Job.command(program.toString(), "-c", "echo out; echo err >&2");
    String both = folder.resolve("both").toString();
    cod.awaitState(start(job.output(both).error(both).build(), -1), "Idle");
    assertThat(Path.of(both)).hasContent("out\nerr");
  }

  @Test
  @Needs("pgrep")
  void leavesNoProcessWhenRestartedOrClosed() {
    start(sleeper.script(SCATTERED), 4);
    stub.restart();
    sleeper.awaitGone();
    start(sleeper.script(SCATTERED), 4);
    stub.close();
    sleeper.awaitGone();
  }

  @Test
  @Needs("pgrep")
  void killsWhatEarlierJobsLeftBehindWhenClosed() {
    String id = start(sleeper.script("(env -i nap &); exec nap"), 2);
    stub.claims().get(0).processes().forEach(ProcessHandle::destroyForcibly);
    cod.awaitState(id, "Idle");
    assertThat(sleeper.processes()).hasSize(1);
    stub.close();
    sleeper.awaitGone();
  }

  @Test
  @Needs("pgrep")
  void leavesNoProcessOrFolderWhenKilled(@TempDir Path temporary) throws IOException {
    String java = ProcessHandle.current().info().command().orElseThrow();
    ProcessBuilder builder =
        new ProcessBuilder(java, "-Djava.io.tmpdir=" + temporary, Doomed.class.getName());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put("SECONDS_ASLEEP", sleeper.seconds());
    Process jvm = builder.start();
    try {
      sleeper.awaitAsleep(4);
    } finally {
      jvm.destroyForcibly();
    }
    sleeper.awaitGone();
    Await.until("the stub's folder to go", () -> temporary.toFile().list().length == 0);
  }

  /** A stub with a job, in a JVM of its own. */
  static final class Doomed {
    private Doomed() {}

    public static void main(String[] args) throws IOException {
      RawClient cod = RawClient.of(StubStartd.start());
      Sleeper sleeper = new Sleeper(System.getenv("SECONDS_ASLEEP"));
      cod.activate(cod.claim(), sleeper.script(SCATTERED).ad());
      System.exit(System.in.read());
    }
  }

  /** Waits for that many of the job's processes to sleep, unless it is negative. */
  private String start(Job job, int asleep) {
    String id = cod.claim();
    succeeded(cod.activate(id, job.ad()));
    if (asleep >= 0) {
      sleeper.awaitAsleep(asleep);
    }
    return id;
  }
}
