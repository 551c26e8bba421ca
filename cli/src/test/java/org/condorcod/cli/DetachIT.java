package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** {@code run --detach} and {@code attach}, on pools as sites set them up. */
class DetachIT {
  /** Waits in the job until the test has made the file "go" in the account's home. */
  private static final String WAIT = "until rm /home/coduser2/go 2>/dev/null; do sleep 0.1; done";

  private static Path home(RemoteUser user) {
    return user.pool().dir().resolve("homes/coduser2");
  }

  private static List<Path> folders(RemoteUser user) throws IOException {
    try (Stream<Path> all = Files.list(home(user).resolve(".condor_cod/jobs"))) {
      return all.toList();
    }
  }

  private static Exit run(RemoteUser user, String script) {
    // The user has a /tmp of their own, so the script looks through this process's root.
    return user.run(
        "home=/proc/"
            + ProcessHandle.current().pid()
            + "/root"
            + home(user)
            + "\n"
            + script.replace("WAIT", WAIT));
  }

  private static void assertNothingIsLeft(RemoteUser user) throws IOException {
    assertThat(user.pool().claims()).isEmpty();
    assertThat(folders(user)).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void outputStatusAndFilesWaitForALaterProcess(Condor version) throws IOException {
    RemoteUser user = RemoteUser.withHome(version);
    Exit exit =
        run(
            user,
            """
          head -c 3000000 /dev/urandom >in
          condor_cod run --detach id --upload in --download 'a b' -- sh -c '
            echo early; WAIT; cp in "a b"; mkdir d; echo more >d/f; chmod 500 d; cat in in >/dev/stderr; printf late; exit 7'
          stat -c %a id "$home"/.condor_cod/jobs/*
          until [ "$(condor_cod attach --id-file id --no-follow 2>/dev/null)" = early ]; do :; done
          touch "$home/go"
          condor_cod wait --id-file id --state idle >/dev/null
          condor_cod attach --id-file id --keep >/dev/null 2>&1 || rm 'a b'
          condor_cod attach --id-file id --download d 2>err || echo " $?"
          cat in in | cmp - err; cmp in 'a b'; cat d/f
          condor_cod attach --id-file id || echo $?
          """);
    assertThat(exit.outOrFail()).isEqualTo("600\n700\nearly\nlate 7\nmore\n1\n");
    assertThat(exit.err()).contains("no detached job");
    assertNothingIsLeft(user);
  }

  @ParameterizedTest
  @Extended
  @Versions
  void anInterruptedOrFailedAttachCanBeRepeatedAlsoAfterTheClaimHasGone(Condor version)
      throws IOException {
    RemoteUser user = RemoteUser.withHome(version);
    Exit exit =
        run(
            user,
            """
          condor_cod run --scratch --detach - -- sh -c 'echo one; WAIT; echo two' >id
          mkfifo out
          condor_cod attach --id-file id >out &
          { read -r line; echo "$line"; kill $!; wait $! || echo $?; } <out
          condor_cod attach --id-file id --keep >out &
          { read -r line; touch "$home/go"; cat; wait $!; } <out
          condor_cod attach --id-file id >/dev/full || echo $?
          condor_cod attach --id-file id --download absent >/dev/null || echo $?
          condor_cod release --id-file id >/dev/null
          condor_cod attach -id "$(sed 's/#[^#]*$/#.../' id)"
          """);
    assertThat(exit.outOrFail()).isEqualTo("one\n143\ntwo\n1\n1\none\ntwo\n");
    assertThat(exit.err()).contains("The job was not stopped", "folder is still /home/coduser2/");
    assertNothingIsLeft(user);
  }

  @ParameterizedTest
  @Versions({
    "V23, release, 143, did not end by itself",
    "V25, release, 143, did not end by itself",
    "V23, fast, 125, from outside",
    "V23, lease, 125, its lease ran out",
    "V23, limit, 124, time limit"
  })
  void attachSaysHowAJobWasEnded(Condor version, String end, int status, String words)
      throws IOException {
    endAndAttach(version, end, status, words);
  }

  @ParameterizedTest
  @Extended
  @Versions({
    "V25, fast, 125, from outside",
    "V25, lease, 125, its lease ran out",
    "V25, limit, 124, time limit"
  })
  void theSameOn25(Condor version, String end, int status, String words) throws IOException {
    endAndAttach(version, end, status, words);
  }

  private static void endAndAttach(Condor version, String end, int status, String words)
      throws IOException {
    RemoteUser user = RemoteUser.withHome(version);
    String options = end.equals("lease") ? "-lease 5" : end.equals("limit") ? "--time-limit 2" : "";
    String release = end.equals("fast") ? "-fast" : "";
    Exit exit =
        run(
            user,
            """
          condor_cod run %s --detach id --download f -- sh -c 'echo kept >f; echo out; exec sleep 600'
          mkfifo pipe
          condor_cod attach --id-file id >pipe &
          { read -r line; echo "$line"; [ -n '%s' ] || condor_cod release %s --id-file id >/dev/null; cat; } <pipe
          wait $! || echo $?
          cat f
          """
                .formatted(options, options, release));
    assertThat(exit.outOrFail()).isEqualTo("out\n" + status + "\nkept\n");
    assertThat(exit.err()).contains(words);
    assertNothingIsLeft(user);
  }

  @Test
  @Extended
  void copiesComeBackTogetherOrNotAtAll() throws IOException {
    RemoteUser user = RemoteUser.withHome(Condor.V25);
    Exit exit =
        run(
            user,
            """
          condor_cod run --count 2 --detach ids --download r -- sh -c 'echo $CONDOR_COD_INDEX | tee r; [ $CONDOR_COD_INDEX = 1 ] || : >x'
          condor_cod attach --id-file ids --download x >/dev/null || ls "$home/.condor_cod/jobs" | wc -l
          tac ids >reversed
            condor_cod attach --id-file reversed --label | sed 's/^slot[12]@localhost: /slot: /' | sort
          cat 0/r 1/r
          """);
    assertThat(exit.outOrFail()).isEqualTo("2\nslot: 0\nslot: 1\n0\n1\n");
    assertNothingIsLeft(user);
  }

  @ParameterizedTest
  @Extended
  @Versions
  void aJobThatCannotStartLeavesNothing(Condor version) throws IOException {
    RemoteUser user = RemoteUser.withHome(version);
    Exit exit =
        run(
            user,
            """
          echo x >f
          condor_cod run --detach id --upload f -- absent || echo $?
          chmod 500 "$home" "$home/.condor_cod/jobs"
          condor_cod run --detach id --scratch -- true || echo $?
          chmod 700 "$home" "$home/.condor_cod/jobs"
          ls
          """);
    assertThat(exit.outOrFail()).isEqualTo("1\n1\nf\n");
    assertThat(exit.err()).contains("no program 'absent'", "/home/coduser2 is not that");
    assertNothingIsLeft(user);

    var withPrivateHome = new RemoteUser(version);
    Exit refused = withPrivateHome.run("condor_cod run --detach id --scratch -- true");
    assertThat(refused.err()).contains("outlasts the job", "/tmp is not that");
    assertThat(withPrivateHome.pool().claims()).isEmpty();
  }

  @ParameterizedTest
  @Extended
  @Versions
  void theBatchJobRunsWheneverTheDetachedOneDoesNot(Condor version) throws Exception {
    try (Pool pool =
        Pool.start(version, "production", "homes", "batch", "NUM_CPUS = 1\nNUM_SLOTS_TYPE_1 = 1")) {
      var user = new RemoteUser(pool);
      String seconds = "600." + System.nanoTime();
      pool.run(
          "condor_submit",
          "executable=/bin/sleep",
          "arguments=" + seconds,
          "transfer_executable=false",
          "initialdir=/tmp",
          "/dev/null",
          "-queue",
          "1");
      Await.until("the batch job", () -> sleeper(seconds).isPresent());
      ProcessHandle batch = sleeper(seconds).orElseThrow();
      String id =
          run(user, "condor_cod run --scratch --detach - -- sh -c 'printf a; WAIT; echo b'")
              .outOrFail()
              .strip();
      Await.until("the batch job to stop", () -> Processes.isStopped(batch));
      ProcessBuilder attach = user.script("exec condor_cod attach --keep");
      attach.environment().put("CONDOR_COD_ID", id);
      Process follower = attach.start();
      try {
        assertThat(follower.getInputStream().read()).isEqualTo('a');
        run(user, "condor_cod suspend -id '" + id + "'").outOrFail();
        Await.until("the batch job to go on", () -> !Processes.isStopped(batch));
        run(user, "condor_cod resume -id '" + id + "'").outOrFail();
        Await.until("the batch job to stop again", () -> Processes.isStopped(batch));
        Files.createFile(home(user).resolve("go"));
        assertThat(follower.getInputStream().readAllBytes()).asString().isEqualTo("b\n");
        assertThat(follower.waitFor()).isZero();
      } finally {
        follower.destroy();
      }
      Await.until("the batch job to go on again", () -> !Processes.isStopped(batch));

      run(user, "condor_cod run --scratch --detach id -- true").outOrFail();
      Await.until(
          "idle claims",
          () -> pool.claims().stream().allMatch(claim -> claim.containsValue("Idle")));
      Await.until("the batch job, with nobody attached", () -> !Processes.isStopped(batch));
      assertThat(batch.isAlive()).isTrue();

      pool.restart("startd");
      assertThat(run(user, "condor_cod attach -id '" + id + "'").outOrFail()).isEqualTo("ab\n");
    }
  }

  private static Optional<ProcessHandle> sleeper(String seconds) {
    return Processes.withMarker(seconds).stream()
        .filter(process -> process.info().command().orElse("").endsWith("/sleep"))
        .findAny();
  }

  @ParameterizedTest
  @Extended
  @Versions({"V25, busybox", "V23, rust-coreutils", "V25, no-sshd"})
  void worksWithOtherUtilities(Condor version, String conf) throws IOException {
    try (Pool pool = Pool.start(version, "production", "homes", conf)) {
      var user = new RemoteUser(pool);
      Exit exit =
          run(
              user,
              """
            head -c 2000000 /dev/urandom >in
            condor_cod run --detach id --upload in -- sh -c 'echo first; WAIT; for i in 1 2 3; do cat in; sleep 0.3; done'
            condor_cod attach --id-file id | { read -r _; touch "$home/go"; cat >out; }
            cat in in in | cmp - out
            """);
      assertThat(exit.outOrFail() + exit.err()).isEmpty();
      assertNothingIsLeft(user);
    }
  }

  /** The folder is a stored format, so this one is made by hand. Do not change it with the code. */
  @Test
  void opensAFolderOfVersion1() throws IOException {
    RemoteUser user = RemoteUser.withHome(Condor.V25);
    Exit exit =
        run(
            user,
            """
          condor_cod request --quiet --id-file id
          condor_cod release --id-file id >/dev/null
          name=$(sed -E 's/^<([^:]*):([0-9]*).*sock=([^&>]*)[^#]*#([0-9]*)#([0-9]*)#.*/\\1-\\2-\\4-\\5-\\3/' id)
          mkdir -p "$home/.condor_cod/jobs/$name/work"
          (cd "$home/.condor_cod/jobs/$name"
            echo 2 >version; echo out >out; echo err >err; echo result >work/r; printf 'r\\0' >downloads
            printf '%s\\0' slot1@localhost "/home/coduser2/.condor_cod/jobs/$name/work" /run/execute/dir_0 >job
            touch out.whole err.whole exit.3)
          chown -R 4202 "$home"
          condor_cod attach --id-file id || echo 1 >"$home/.condor_cod/jobs/$name/version"
          condor_cod attach --id-file id 2>&1 || echo $?
          cat r
          """);
    assertThat(exit.outOrFail().lines()).containsExactlyInAnyOrder("out", "err", "3", "result");
    assertThat(exit.err()).contains("A later release");
    assertNothingIsLeft(user);
  }
}
