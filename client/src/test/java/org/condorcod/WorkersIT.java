package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.Fixtures.states;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** Tasks on held claims, on pools as sites run them. */
class WorkersIT {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private @TempDir Path here;

  private Program shell(String script) {
    return Program.of("sh", "-c", script).downloadingInto(here).relayingTo(out, err);
  }

  private static Outcome await(CompletableFuture<Outcome> task) {
    return task.orTimeout(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  private static int status(Workers workers, Program task) {
    return await(workers.submit(task)).orThrow().exitStatus().getAsInt();
  }

  private static CodException failure(Workers workers, Program task) {
    return await(workers.submit(task)).failure().orElseThrow();
  }

  @ParameterizedTest
  @Versions
  void eachTaskHasItsOwnFolderInputAndFilesBesideTheSharedOnes(Condor version) throws IOException {
    checkFiles(Pool.shared(version, "production"));
  }

  @ParameterizedTest
  @Extended
  @Versions({"V25, busybox", "V23, rust-coreutils", "V25, no-sshd", "V25, apptainer"})
  void theSameOnOtherMachines(Condor version, String conf) throws IOException {
    try (Pool pool = Pool.start(version, "production", conf)) {
      checkFiles(pool);
    }
  }

  private void checkFiles(Pool pool) throws IOException {
    byte[] noise = new byte[1_500_000];
    new Random(1).nextBytes(noise);
    Path assets = Files.createDirectory(here.resolve("assets"));
    Files.writeString(assets.resolve("a b"), "shared\n");
    Path own = Files.write(here.resolve("own"), noise);
    try (CodClient cod = as("coduser2", pool).build();
        Workers workers =
            cod.workers(anySlot(pool), Spread.of(1), WorkerOptions.create().sharing(assets))) {
      Files.delete(assets.resolve("a b"));
      Program first =
          shell(
              "cat; cat own >/dev/stderr; cat assets/* own >result; : >assets/new; (echo x >>'assets/a b') 2>/dev/null; exit 7");
      assertThat(
              status(
                  workers,
                  first
                      .uploading(own)
                      .withInput(new ByteArrayInputStream(noise))
                      .downloading("result")))
          .isEqualTo(7);
      assertThat(out.toByteArray()).isEqualTo(noise);
      assertThat(err.toByteArray()).isEqualTo(noise);
      assertThat(here.resolve("result")).hasSize(noise.length + "shared\n".length());
      out.reset();

      String nap = nap();
      Program second =
          shell(
              "find . -type f; cat assets/* -; printenv V; id -un; setsid sleep "
                  + nap
                  + " & kill -s INT $$");
      assertThat(status(workers, second.withEnvironment(Map.of("V", "é\\n'\n")))).isEqualTo(130);
      assertThat(out.toString(UTF_8)).isEqualTo("./assets/a b\nshared\né\\n'\n\ncoduser2\n");
      assertThat(sleepers(nap)).isEmpty();

      Files.writeString(assets.resolve("a b"), "shared\n");
      Program change = shell("chmod u+w assets/*; echo x >>'assets/a b'; chmod u-w assets/*");
      // The second change comes within the first second of a new worker.
      for (int i = 0; i < 2; i++) {
        assertThat(status(workers, change)).isZero();
        assertThat(status(workers, shell("test \"$(cat assets/*)\" = shared"))).isZero();
      }
    }
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void aTaskThatFailsOrIsCancelledLeavesItsWorkerToTheNext(Condor version) {
    Pool pool = Pool.shared(version, "production");
    String nap = nap();
    CompletableFuture<Outcome> last;
    try (CodClient cod = as("coduser2", pool).grace(Duration.ofSeconds(1)).build();
        Workers workers =
            cod.workers(anySlot(pool), Spread.of(1), WorkerOptions.create().withRetries(3))) {
      ClaimId worker = await(workers.submit(shell("echo once; exit 1"))).orThrow().id();
      assertThat(failure(workers, Program.of("absent")))
          .hasMessageContaining("no program 'absent'");
      assertThat(failure(workers, shell(":").downloading("absent")))
          .hasMessageContaining("left no such file");
      assertThat(failure(workers, shell(":").in(Path.of("/no/such"))))
          .hasMessageContaining("no folder /no/such");
      assertThat(
              failure(
                      workers,
                      shell("echo late; sleep " + nap).withTimeLimit(Duration.ofSeconds(1)))
                  .detail())
          .hasValue(Detail.TIME_LIMIT);
      assertThat(status(workers, shell("kill -s KILL $PPID $$"))).isEqualTo(137);

      CompletableFuture<Outcome> stubborn =
          workers.submit(
              shell("echo dropped; trap '' TERM; setsid sleep " + nap + " & sleep " + nap));
      workers.submit(shell("echo never")).cancel(true);
      sleepers(nap, 2);
      stubborn.cancel(true);
      assertThat(await(workers.submit(shell("pwd").in(Path.of("/usr")))).orThrow().id())
          .isEqualTo(worker);
      assertThat(sleepers(nap)).isEmpty();

      last = workers.submit(Program.of("sleep", nap));
      sleepers(nap, 1);
    }
    assertThat(last).isCancelled();
    assertThat(out.toString(UTF_8)).isEqualTo("once\nlate\n/usr\n");
    assertThat(sleepers(nap)).isEmpty();
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Extended
  @Versions({"V23, 0", "V23, 1", "V25, 0", "V25, 1"})
  void aLostWorkerIsReplacedAndItsTaskRepeatedOnlyIfAllowed(Condor version, int retries) {
    Pool pool = Pool.shared(version, "production");
    String nap = nap();
    try (CodClient cod = as("coduser2", pool).build();
        Workers workers =
            cod.workers(anySlot(pool), Spread.of(1), WorkerOptions.create().withRetries(retries))) {
      ClaimId first = await(workers.submit(shell(":"))).id();
      CompletableFuture<Outcome> task =
          workers.submit(
              shell("cat; sleep " + nap + "; echo end")
                  .withInput(new ByteArrayInputStream("in\n".getBytes(UTF_8))));
      sleepers(nap, 1);

      cod.claim(first).release();

      if (retries == 0) {
        assertThat(await(task).failure().orElseThrow()).hasMessageContaining("was lost");
      } else {
        sleepers(nap, 1).get(0).destroy();
        assertThat(await(task).orThrow().id()).isNotEqualTo(first);
      }
      assertThat(status(workers, shell("echo next"))).isZero();
      assertThat(out.toString(UTF_8)).isEqualTo(retries == 0 ? "next\n" : "in\nend\nnext\n");
    }
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Extended
  @Versions
  void batchJobsGoOnWhileWorkersAreIdle(Condor version) {
    try (Pool pool = Pool.start(version, "production", "batch");
        CodClient cod = as("coduser2", pool).build()) {
      List<ProcessHandle> batch = new ExecuteMachine(pool).batchJobs(2);
      try (Workers workers =
          cod.workers(
              anySlot(pool),
              Spread.of(2),
              WorkerOptions.create().suspendingAfter(Duration.ofSeconds(1)))) {
        for (int tasks : List.of(1, 2, 1)) {
          Await.until(
              "both workers to be suspended",
              () -> states(pool).equals(List.of("Suspended", "Suspended")));
          awaitStopped(batch, 0);
          String nap = nap();
          List<CompletableFuture<Outcome>> running =
              Stream.generate(() -> workers.submit(Program.of("sleep", nap))).limit(tasks).toList();
          List<ProcessHandle> sleeping = sleepers(nap, tasks);
          awaitStopped(batch, tasks);
          sleeping.forEach(ProcessHandle::destroy);
          running.forEach(task -> assertThat(await(task).orThrow().exitStatus()).hasValue(143));
        }
        Await.until(
            "both workers to be suspended",
            () -> states(pool).equals(List.of("Suspended", "Suspended")));
      }
      assertThat(pool.claims()).isEmpty();
      assertThat(Processes.withMarker(pool.startd().replaceAll(".*sock=|>.*", ""))).isEmpty();
      awaitStopped(batch, 0);
    }
  }

  private static void awaitStopped(List<ProcessHandle> batch, int count) {
    Await.until(
        count + " stopped batch jobs",
        () -> batch.stream().filter(Processes::isStopped).count() == count);
    assertThat(batch).allMatch(ProcessHandle::isAlive);
  }
}
