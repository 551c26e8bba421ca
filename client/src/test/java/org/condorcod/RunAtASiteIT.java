package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.PATIENCE;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.Fixtures.states;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.condorcod.testing.Warnings;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** Programs on a pool as sites run it: daemons as root, a user with a token, no shared folder. */
class RunAtASiteIT {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private @TempDir Path here;

  private static Pool pool(Condor version) {
    return Pool.shared(version, "production", "VALID_COD_USERS = $(VALID_COD_USERS), ghost");
  }

  private Program program(String... command) {
    return Program.of(List.of(command)).inIfShared(here).downloadingInto(here).relayingTo(out, err);
  }

  private Program shell(String script) {
    return program("sh", "-c", script);
  }

  private static Outcome run(Pool pool, Program program) {
    try (CodClient cod = as("coduser2", pool).build()) {
      return cod.run(anySlot(pool), program);
    } finally {
      assertThat(pool.claims()).isEmpty();
    }
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    new Random(count).nextBytes(bytes);
    return bytes;
  }

  @ParameterizedTest
  @Versions
  void runsInAScratchFolderAndSaysSoOnce(Condor version) {
    Pool pool = pool(version);
    try (CodClient cod = as("coduser2", pool).build()) {
      Program program = shell("id -un; ls -A; cat; echo r >result; echo e >&2; exit 7");
      List<Outcome> outcomes = new ArrayList<>();
      List<String> warnings =
          Warnings.during(() -> outcomes.addAll(cod.run(anySlot(pool), Spread.of(2), program)));
      assertThat(outcomes)
          .allMatch(outcome -> outcome.failure().isEmpty() && outcome.exitStatus().getAsInt() == 7)
          .extracting(outcome -> outcome.slot().orElseThrow())
          .containsExactlyInAnyOrder("slot1@localhost", "slot2@localhost");
      assertThat(warnings).singleElement().asString().contains(here + ", so", "scratch");
    }
    assertThat(out.toString(UTF_8)).isEqualTo("coduser2\ncoduser2\n");
    assertThat(err.toString(UTF_8)).isEqualTo("e\ne\n");
    assertThat(here).isEmptyDirectory();
  }

  @ParameterizedTest
  @Versions
  void aFolderOfTheSamePathIsNotTheSameFolder(Condor version) {
    Pool pool = pool(version);
    assertThat(run(pool, shell("pwd").inIfShared(Path.of("/tmp"))).exitStatus()).hasValue(0);
    assertThat(run(pool, shell("pwd").in(Path.of("/run/execute"))).exitStatus()).hasValue(0);
    assertThat(out.toString(UTF_8)).matches("/run/execute/dir_.*/work\n/run/execute\n");
    assertThat(run(pool, shell("pwd").in(Path.of("/no/such"))).failure().orElseThrow())
        .hasMessageContaining("no folder /no/such");
  }

  @ParameterizedTest
  @Versions
  void inputAndOutputArriveByteForByte(Condor version) {
    byte[] input = randomBytes(2_000_000);
    Program program = shell("cat >in; for i in 1 2 3 4 5 6 7 8 9 10; do cat in; done; cat in >&2");
    Outcome outcome = run(pool(version), program.withInput(new ByteArrayInputStream(input)));

    assertThat(outcome.failure()).isEmpty();
    assertThat(Arrays.equals(err.toByteArray(), input)).isTrue();
    var expected = new ByteArrayOutputStream();
    IntStream.range(0, 10).forEach(i -> expected.writeBytes(input));
    assertThat(Arrays.mismatch(out.toByteArray(), expected.toByteArray())).isEqualTo(-1);
  }

  @ParameterizedTest
  @Versions
  void answersEachLineOfInputAsItComes(Condor version) throws IOException {
    Pool pool = pool(version);
    var keyboard = new PipedOutputStream();
    Program program = shell("read a; echo \"<$a>\"; read b; echo \"<$b>\"");
    try (CodClient cod = as("coduser2", pool).build();
        Claim claim = cod.request(anySlot(pool));
        RunningProgram job = claim.start(program.withInput(new PipedInputStream(keyboard)))) {
      for (String word : List.of("one", "two")) {
        keyboard.write((word + "\n").getBytes(UTF_8));
        keyboard.flush();
        Await.until("the answer", () -> out.toString(UTF_8).endsWith("<" + word + ">\n"));
      }
      assertThat(job.waitFor().exitStatus()).hasValue(0);
    }
  }

  @ParameterizedTest
  @Versions
  void namesWhyAJobCannotStart(Condor version) {
    Pool pool = pool(version);
    Map.of("/no/such", "no program '/no/such'", "/etc/passwd", "may execute")
        .forEach(
            (name, cause) -> {
              CodException failure = run(pool, program(name)).failure().orElseThrow();
              assertThat(failure.reason()).isEqualTo(Reason.JOB_NOT_STARTED);
              assertThat(failure).hasMessageContaining(cause);
            });
    String token = pool.runAs("root", "condor_token_create", "-identity", "ghost@pool.test");
    try (CodClient cod = as("coduser2", pool).token(token).build()) {
      CodException failure = cod.run(anySlot(pool), program("true")).failure().orElseThrow();
      assertThat(failure.reason()).isEqualTo(Reason.JOB_NOT_STARTED);
      assertThat(failure).hasMessageContaining("account 'ghost'");
    }
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void filesGoUpAndComeBackAfterAFailureToo(Condor version) throws IOException {
    Path sent = Files.createDirectories(here.resolve("sent/tree/empty")).getParent();
    byte[] large = randomBytes(1_500_000);
    List<String> names = List.of(" it's \\ $(id) ", "two\nlines", "-n", ".hidden");
    for (String name : names) {
      Files.writeString(sent.resolve(name), name);
    }
    Files.write(sent.resolve("large"), large);
    Files.createFile(sent.resolve("nothing"));
    Path script =
        Files.writeString(here.resolve("sent/go.sh"), "cp -R tree back; cp go.sh back; exit 3");
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    List<Long> progress = new CopyOnWriteArrayList<>();
    var listener =
        new TransferListener() {
          @Override
          public void uploaded(long bytes, long total) {
            progress.add(total - bytes);
          }
        };

    Outcome outcome =
        run(
            pool(version),
            program("./go.sh")
                .uploading(sent)
                .uploading(script)
                .downloading("absent")
                .downloading("back/")
                .reportingTo(listener));

    assertThat(outcome.exitStatus()).hasValue(3);
    assertThat(outcome.failure().orElseThrow())
        .hasMessage("Cannot download 'absent': the job left no such file or folder.");
    assertThat(here.toFile().list()).containsExactlyInAnyOrder("sent", "back");
    Path back = here.resolve("back");
    names.forEach(name -> assertThat(back.resolve(name)).hasContent(name));
    assertThat(Arrays.equals(Files.readAllBytes(back.resolve("large")), large)).isTrue();
    assertThat(back.resolve("nothing")).isEmptyFile();
    assertThat(back.resolve("empty")).isEmptyDirectory();
    assertThat(Files.isExecutable(back.resolve("go.sh"))).isTrue();
    assertThat(Files.isExecutable(back.resolve("large"))).isFalse();
    assertThat(progress).hasSize(3).isSortedAccordingTo(Comparator.reverseOrder()).endsWith(0L);
  }

  @ParameterizedTest
  @Versions
  void eachCopyGetsTheInputAndAFolderForItsDownloads(Condor version) {
    Pool pool = pool(version);
    Program program =
        shell("{ cat; echo $CONDOR_COD_INDEX; } >result")
            .withInput(new ByteArrayInputStream("copy ".getBytes(UTF_8)))
            .downloading("result");
    try (CodClient cod = as("coduser2", pool).build()) {
      assertThat(cod.run(anySlot(pool), Spread.of(3), program))
          .allMatch(o -> o.failure().isEmpty());
    }
    for (int i = 0; i < 3; i++) {
      assertThat(here.resolve(i + "/result")).hasContent("copy " + i);
    }
  }

  @ParameterizedTest
  @Versions
  void everyArgumentAndVariableArrives(Condor version) {
    Pool pool = pool(version);
    Map<String, String> variables =
        Map.of("IFS", "x", "OPTIND", "/x", "_word", "w", "PS1", "$ ", "work", "a\nb", "UID", "7");
    assertThat(run(pool, program("env").withEnvironment(variables)).exitStatus()).hasValue(0);
    variables.forEach(
        (name, value) ->
            assertThat("\n" + out.toString(UTF_8)).contains("\n" + name + "=" + value + "\n"));

    out.reset();
    List<String> words = new ArrayList<>(List.of("漢".repeat(10_000)));
    IntStream.range(0, 8000).forEach(i -> words.add("word " + i));
    List<String> command = new ArrayList<>(List.of("printf", "%s\\n"));
    command.addAll(words);
    assertThat(run(pool, program(command.toArray(String[]::new))).exitStatus()).hasValue(0);
    assertThat(out.toString(UTF_8).lines().toList()).isEqualTo(words);
  }

  @ParameterizedTest
  @Versions
  void aHandleEndsItsProgramAndLeavesTheClaimIdle(Condor version) throws Exception {
    Pool pool = pool(version);
    String nap = nap();
    try (CodClient cod = as("coduser2", pool).grace(Duration.ofSeconds(1)).build();
        Claim claim = cod.request(anySlot(pool))) {
      fails(Reason.JOB_NOT_STARTED, () -> claim.start(program("/no/such")));

      RunningProgram first = cod.claim(claim.id()).start(program("sleep", nap));
      sleepers(nap, 1);
      assertThat(first.waitFor(Duration.ZERO)).isFalse();
      fails(Reason.WRONG_STATE, first::exitValue);
      fails(Reason.WRONG_STATE, () -> claim.start(program("true")));
      claim.suspend();
      first.destroy();
      assertThat(first.onExit().get().exitStatus()).hasValue(143);

      RunningProgram stubborn = claim.start(shell("trap '' TERM; sleep " + nap));
      sleepers(nap, 1);
      stubborn.close();
      assertThat(stubborn.exitValue()).isEqualTo(137);

      RunningProgram evicted = claim.start(program("sleep", nap));
      sleepers(nap, 1);
      cod.claim(claim.id()).deactivate();
      assertThat(evicted.waitFor(PATIENCE)).isTrue();
      assertThat(evicted.exitValue()).isEqualTo(143);

      assertThat(sleepers(nap)).isEmpty();
      assertThat(states(pool)).containsExactly("Idle");
    }
  }

  @ParameterizedTest
  @Extended
  @Versions
  void aJobThatDeletesOrReadsAllFilesRunsToItsEnd(Condor version) {
    Pool pool = pool(version);
    try (CodClient cod = as("coduser2", pool).build()) {
      Program program =
          shell(
              "rm -rf ./* ./.[!.]*; find .. -type f -exec cat {} + >/dev/null 2>&1; sleep 9; env -i sleep 600 & echo done");
      Outcome outcome = cod.run(anySlot(pool).withLease(Duration.ofSeconds(5)), program);
      assertThat(outcome.failure()).isEmpty();
    }
    assertThat(out.toString(UTF_8)).isEqualTo("done\n");
  }

  @ParameterizedTest
  @Versions
  void anyJobOfOursStartsAnSshd(Condor version) throws IOException {
    Pool pool = pool(version);
    ClaimRequest slot1 = anySlot(pool).requiring(Expr.parse("SlotID == 1"));
    try (CodClient cod = as("coduser2", pool).build();
        CodClient other = as("coduser", pool).build();
        Claim before = other.request(slot1);
        Claim claim = cod.request(slot1);
        Claim after = other.request(slot1)) {
      fails(Reason.WRONG_STATE, claim::openSsh);
      List.of(before, claim, after)
          .forEach(each -> each.activate(Job.command("/bin/sleep", nap()).build()));
      fails(Reason.NOT_OWNER, () -> other.claim(claim.id()).openSsh());
      try (SshConnection ssh = claim.openSsh()) {
        assertThat(ssh.user()).isEqualTo("coduser2");
        assertThat(ssh.hostKey()).startsWith("ssh-");
        assertThat(ssh.privateKey().contains("PRIVATE KEY")).isTrue();
        assertThat(new String(ssh.input().readNBytes(8), UTF_8)).isEqualTo("SSH-2.0-");
      }
    }
  }

  @ParameterizedTest
  @Versions
  void doctorTriesAJob(Condor version) {
    Pool pool = pool(version);
    try (CodClient cod = as("coduser2", pool).build()) {
      assertThat(cod.diagnoseWithJob(anySlot(pool).target()))
          .filteredOn(finding -> finding.step() == Finding.Step.JOB)
          .extracting(finding -> finding.level() + " " + finding.found().split("(?<=\\.) ", 2)[0])
          .containsExactly(
              "OK A job ran as the account 'coduser2'.",
                  "OK Its output came back through its starter, with no shared folder.",
              // This pool's logs are under /tmp, and each job has a /tmp of its own.
              "WARNING It cannot read the startd's log.", "OK It was suspended and resumed.");
    }
    assertThat(pool.claims()).isEmpty();
  }
}
