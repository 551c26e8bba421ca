package org.condorcod.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.condorcod.cli.Launcher;
import org.condorcod.cli.RemoteUser;
import org.condorcod.testing.Await;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Needs;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** Runs the code of docs/recipes.md on real pools. */
@EnabledOnOs(OS.LINUX)
class RecipesIT {
  private static final String RELEASE = "Release from another process";
  private static final String SWEEP = "A sweep with files";
  private static final String LONG_JOB = "A long job, fetched later";
  private static final String NOTEBOOK = "A notebook through a tunnel";
  private static final String RSYNC = "rsync to a slot";
  private static final String FARM = "A farm of workers that yields to batch jobs";
  private static final String PYTHON = "Move a Python script";

  @TempDir Path folder;

  @Test
  void everyRecipeHasATest() throws IOException {
    assertThat(page().lines().filter(line -> line.startsWith("## ")).map(line -> line.substring(3)))
        .containsExactly(RELEASE, SWEEP, LONG_JOB, NOTEBOOK, RSYNC, FARM, PYTHON);
  }

  @Test
  void releaseFromAnotherProcess() throws IOException {
    Pool pool = Pool.shared(Condor.V25);
    List<String> steps = code(RELEASE, 2);
    run(pool.environment(), steps.get(0));
    assertThat(pool.claims()).hasSize(1);
    run(Map.of("CONDOR_CONFIG", "ONLY_ENV"), steps.get(1) + steps.get(1));
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void sweepWithFiles(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    assertThat(run(pool.environment(), code(SWEEP, 1).get(0))).isEqualTo("9\n25\n49\n");
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void longJobFetchedLater(Condor version) throws IOException {
    RemoteUser user = RemoteUser.withHome(version);
    List<String> steps = code(LONG_JOB, 2);
    String id = user.run(steps.get(0) + "cat job.id").outOrFail();

    Exit later = user.run("echo '" + id.strip() + "' >job.id\n" + steps.get(1));

    assertThat(later.outOrFail()).isEqualTo("done\n42\n");
    assertThat(user.pool().claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  @Needs("ssh")
  void notebookThroughATunnel(Condor version) throws Exception {
    RemoteUser user = RemoteUser.withHome(version);
    int near;
    int far;
    try (var one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var two = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      near = one.getLocalPort();
      far = two.getLocalPort();
    }
    String command =
        code(NOTEBOOK, 1)
            .get(0)
            .replaceAll("8080|8888", "<$0>")
            .replace("<8080>", "" + near)
            .replace("<8888>", "" + far);

    Process session = user.script("exec " + command).start();
    try {
      Await.until("the server's page", () -> servesAListing(near));
    } finally {
      session.toHandle().destroy();
    }

    assertThat(session.waitFor()).isEqualTo(143);
    assertThat(servesAListing(far)).isFalse();
    assertThat(user.pool().claims()).isEmpty();
  }

  private static boolean servesAListing(int port) {
    try (InputStream page =
        URI.create("http://127.0.0.1:" + port)
            .toURL()
            .openConnection(Proxy.NO_PROXY)
            .getInputStream()) {
      return new String(page.readAllBytes(), UTF_8).contains("Directory listing");
    } catch (IOException notThere) {
      return false;
    }
  }

  @ParameterizedTest
  @Versions
  @Needs({"ssh", "rsync"})
  void rsyncToASlot(Condor version) throws IOException {
    RemoteUser user = RemoteUser.withHome(version);

    Exit exit = user.run(code(RSYNC, 1).get(0) + "cat project/out");

    assertThat(exit.outOrFail()).endsWith("\nHELLO\n");
    assertThat(user.pool().claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void farmOfWorkers(Condor version) throws Exception {
    String seconds = "86400." + System.nanoTime(); // to tell these workers from any others
    List<String> steps = code(FARM, 4);
    try (Pool pool = Pool.start(version, "batch")) {
      List<ProcessHandle> batchJobs = fillBothSlots(pool);
      Process shell =
          shell(pool.environment(), "sh", "-e")
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("log").toFile())
              .start();
      try (Writer input = shell.outputWriter(UTF_8)) {
        type(shell, input, steps.get(0).replace("86400", seconds));
        List<ProcessHandle> workers = sleepers(seconds);
        Await.until("the workers alone to run", () -> runsInPlaceOf(workers, batchJobs));
        type(shell, input, steps.get(1));
        Await.until("the batch jobs alone to run", () -> runsInPlaceOf(batchJobs, workers));
        type(shell, input, steps.get(2));
        Await.until("the workers alone to run", () -> runsInPlaceOf(workers, batchJobs));
        type(shell, input, steps.get(3));
        assertThat(Processes.withMarker(seconds)).isEmpty();
        Await.until("the batch jobs to continue", () -> runsInPlaceOf(batchJobs, List.of()));
        assertThat(pool.claims()).isEmpty();
      } finally {
        shell.descendants().forEach(ProcessHandle::destroy);
      }
    }
  }

  @Test
  @Extended
  void movePythonScript() throws IOException {
    String diff = code(PYTHON, 1).get(0);
    String before = diff.replaceAll("(?m)^\\+.*", "").replaceAll("(?m)^[- ]", "");
    assertThat(Pool.shared(Condor.V23).run("python3", "-c", before)).isEqualTo("Released\n");

    Pool pool = Pool.shared(Condor.V25);
    Path home = Archive.LINUX.unpackIn(pool.newFolder());
    String after = diff.replaceAll("(?m)^-.*", "").replaceAll("(?m)^[+ ]", "");
    String path = "PATH=" + home.resolve("bin") + ":/usr/bin";
    assertThat(pool.run("env", "-C", "" + home.resolve("python"), path, "python3", "-c", after))
        .isEqualTo("Released\n");
    assertThat(pool.claims()).isEmpty();
  }

  private static String page() throws IOException {
    return Files.readString(Checkout.resolve("docs/recipes.md"));
  }

  /** Returns a recipe's code blocks, and checks that the test expects all of them. */
  private static List<String> code(String heading, int blocks) throws IOException {
    String section = page().split("\n## " + heading + "\n", -1)[1].split("\n## ", -1)[0];
    List<String> code =
        Pattern.compile("(?s)```\\w+\n(.*?)```")
            .matcher(section)
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(code).hasSize(blocks);
    return code;
  }

  private String run(Map<String, String> environment, String script) {
    return Exit.of(shell(environment, "sh", "-ec", script)).outOrFail();
  }

  private ProcessBuilder shell(Map<String, String> environment, String... command) {
    return Launcher.ofCheckout()
        .with(environment)
        .with("CONDOR_COD_SESSION_CACHE", "")
        .onPathOf(command)
        .directory(folder.toFile());
  }

  /** Gives a running shell some commands, and waits until it has run them. */
  private void type(Process shell, Writer input, String commands) throws IOException {
    Path done = folder.resolve("done");
    input.write("{\n" + commands + "} </dev/null; : >done\n");
    input.flush();
    Await.until("the shell", () -> Files.exists(done) || !shell.isAlive());
    assertThat(Files.deleteIfExists(done)).as(Files.readString(folder.resolve("log"))).isTrue();
  }

  private static List<ProcessHandle> fillBothSlots(Pool pool) {
    String seconds = "600." + System.nanoTime();
    pool.run(
        "condor_submit",
        "executable=/bin/sleep",
        "arguments=" + seconds,
        "transfer_executable=false",
        "initialdir=" + pool.newFolder(),
        "/dev/null",
        "-queue",
        "2");
    return sleepers(seconds);
  }

  private static List<ProcessHandle> sleepers(String seconds) {
    Await.until("two jobs", () -> sleeping(seconds).size() == 2);
    return sleeping(seconds);
  }

  private static List<ProcessHandle> sleeping(String seconds) {
    return Processes.withMarker(seconds).stream()
        .filter(process -> process.info().command().orElse("").endsWith("/sleep"))
        .toList();
  }

  private static boolean runsInPlaceOf(List<ProcessHandle> running, List<ProcessHandle> stopped) {
    return running.stream().allMatch(job -> job.isAlive() && !Processes.isStopped(job))
        && stopped.stream().allMatch(Processes::isStopped);
  }
}
