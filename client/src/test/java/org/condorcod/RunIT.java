package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.client;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.condorcod.error.Reason;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

class RunIT {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private Program program(Path folder, String... command) {
    return Program.of(List.of(command)).in(folder).relayingTo(out, err);
  }

  @ParameterizedTest
  @Versions
  void argumentsStayTextAndTheStatusComesBack(Condor version) {
    Pool pool = Pool.shared(version);
    Path folder = pool.newFolder();
    List<String> words =
        List.of("", "it's \"ok\"", "a\nb\n", "$(id) `id` $$(x) *", "C:\\new\\", "\\c%s", "ünï\t-n");
    List<String> command = new ArrayList<>();
    command.addAll(List.of("sh", "-c", "printf '[%s]' \"$@\" \"$A\"; pwd >&2; exit 7", "sh"));
    command.addAll(words);
    try (CodClient cod = client(pool)) {
      Program program = program(folder, command.toArray(String[]::new));
      Outcome outcome = cod.run(anySlot(pool), program.withEnvironment(Map.of("A", "x y;'")));
      assertThat(outcome.failure()).isEmpty();
      assertThat(outcome.exitStatus()).hasValue(7);
    }
    assertThat(out.toString(UTF_8)).isEqualTo("[" + String.join("][", words) + "][x y;']");
    assertThat(err.toString(UTF_8)).isEqualTo(folder + "\n");
    assertThat(folder).isEmptyDirectory();
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void theWrapperDoesNotShowInTheJob(Condor version) {
    Pool pool = Pool.shared(version);
    String nap = nap();
    String script =
        "PATH=/usr/bin:/bin; echo $out; echo b >/dev/stdout; echo c >&2; echo d >/dev/stderr;"
            + " yes | head -n 1; sleep 1; sleep "
            + nap
            + " &";
    try (CodClient cod = client(pool)) {
      Program program =
          program(pool.newFolder(), "/bin/sh", "-c", script)
              .withEnvironment(Map.of("out", "a", "PATH", "/none"));
      assertThat(cod.run(anySlot(pool), program).exitStatus()).hasValue(0);
    }
    assertThat(out.toString(UTF_8)).isEqualTo("a\nb\ny\n");
    assertThat(err.toString(UTF_8)).isEqualTo("c\nd\n");
    assertThat(sleepers(nap)).isEmpty();
  }

  @ParameterizedTest
  @Extended
  @Versions
  void releasesOnInterruptThoughNobodyReadsTheOutput(Condor version) throws Exception {
    Pool pool = Pool.shared(version);
    String nap = nap();
    var stalled = new CountDownLatch(1);
    var unread = new Semaphore(0);
    OutputStream pipe =
        new OutputStream() {
          @Override
          public void write(int b) {
            stalled.countDown();
            unread.acquireUninterruptibly();
            unread.release();
          }
        };
    try (CodClient cod = client(pool)) {
      Program program =
          program(pool.newFolder(), "sh", "-c", "echo hello; sleep " + nap).relayingTo(pipe, err);
      var run =
          new FutureTask<>(() -> fails(Reason.CANCELLED, () -> cod.run(anySlot(pool), program)));
      Thread thread = new Thread(run);
      thread.start();
      stalled.await();
      thread.interrupt();
      assertThat(run.get(1, TimeUnit.MINUTES).claimsLeft()).isEmpty();
    } finally {
      unread.release();
    }
    assertThat(sleepers(nap)).isEmpty();
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void saysWhyThereIsNoStatus(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    Path folder = pool.newFolder();
    Path text = Files.writeString(folder.resolve("text"), "not a program");
    try (CodClient cod = client(pool)) {
      Map.of("/no/such", "no program", "no-such", "no program", text.toString(), "may execute")
          .forEach(
              (name, cause) -> {
                var failure = cod.run(anySlot(pool), program(folder, name)).failure().orElseThrow();
                assertThat(failure.reason()).isEqualTo(Reason.JOB_NOT_STARTED);
                assertThat(failure).hasMessageContaining(cause);
              });
      assertThat(cod.run(anySlot(pool), program(folder, "sh", "-c", "kill -9 $$")).exitStatus())
          .hasValue(137);

      Path unshared = Files.createTempDirectory(Path.of("/var/tmp"), "cod");
      Outcome outcome = cod.run(anySlot(pool), program(unshared, "touch", folder + "/ran"));
      Files.delete(unshared);
      assertThat(folder.resolve("ran")).exists();
      assertThat(outcome.exitStatus()).hasValue(0);
      assertThat(outcome.failure()).isEmpty();
    }
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void relaysAsItComesAndEndsTheJobOnInterrupt(Condor version) throws Exception {
    Pool pool = Pool.shared(version);
    String nap = nap();
    String script = "trap 'echo bye; exit' TERM; echo hello; sleep " + nap + " & wait";
    try (CodClient cod = client(pool)) {
      Program program = program(pool.newFolder(), "sh", "-c", script);
      var run =
          new FutureTask<>(() -> fails(Reason.CANCELLED, () -> cod.run(anySlot(pool), program)));
      Thread thread = new Thread(run);
      thread.start();
      Await.until("the first line", () -> out.toString(UTF_8).equals("hello\n"));
      sleepers(nap, 1);
      thread.interrupt();
      assertThat(run.get().claimsLeft()).isEmpty();
    }
    assertThat(out.toString(UTF_8)).isEqualTo("hello\nbye\n");
    assertThat(sleepers(nap)).isEmpty();
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void runsCopiesThatOutliveTheirFirstLease(Condor version) {
    Pool pool = Pool.shared(version);
    String script = "printf 'copy '; sleep 6; printf $CONDOR_COD_INDEX; exit $CONDOR_COD_INDEX";
    try (CodClient cod = client(pool)) {
      List<Outcome> outcomes =
          cod.run(
              anySlot(pool).withLease(Duration.ofSeconds(4)),
              Spread.of(3),
              program(pool.newFolder(), "sh", "-c", script));
      assertThat(outcomes).allMatch(outcome -> outcome.failure().isEmpty());
      assertThat(outcomes).extracting(o -> o.exitStatus().orElseThrow()).containsExactly(0, 1, 2);
    }
    assertThat(out.toString(UTF_8).lines()).containsExactlyInAnyOrder("copy 0", "copy 1", "copy 2");
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void leaseEndsJobAndClaimWhenTheClientIsGone(Condor version) {
    Pool pool = Pool.shared(version);
    String nap = nap();
    CompletableFuture<Outcome> run;
    try (CodClient cod = client(pool)) {
      ClaimRequest request = anySlot(pool).withLease(Duration.ofSeconds(3));
      Program program = program(pool.newFolder(), "sleep", nap);
      run = CompletableFuture.supplyAsync(() -> cod.run(request, program));
      sleepers(nap, 1);
    }
    assertThat(run.join().failure().orElseThrow().claimsLeft()).hasSize(1);
    Await.until("the lease to free the claim", () -> pool.claims().isEmpty());
    assertThat(pool.dir().resolve("execute")).isEmptyDirectory();
    assertThat(sleepers(nap)).isEmpty();
  }
}
