package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Needs;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** {@code ssh} with the real OpenSSH, on pools as sites set them up. */
@Needs({"ssh", "script"})
class SshIT {
  private final String seconds = "600." + System.nanoTime();

  private boolean isSleeping() {
    return sleepers() > 0;
  }

  private long sleepers() {
    return Processes.withMarker(seconds).stream()
        .filter(process -> process.info().command().orElse("").endsWith("sleep"))
        .count();
  }

  @ParameterizedTest
  @Versions
  void aCommandGetsItsWordsAndInputAndGivesItsStatus(Condor version) {
    var user = new RemoteUser(version);
    Exit exit =
        user.run(
            """
            echo input | condor_cod ssh -- sh -c 'id -un; cat; printf "[%s]" "$@"; exit 7' sh \\
              '' 'a  b' '*' '$HOME' "it's" '\\n%s' 'two
            lines' -n "$(printf '\\303\\251')" || echo " status $?"
            ls /tmp
            echo 'env -i nohup sleep SECONDS >/dev/null 2>&1 & echo shell' | condor_cod ssh
            """
                .replace("SECONDS", seconds));
    assertThat(exit.outOrFail())
        .startsWith(
            "coduser2\ninput\n[][a  b][*][$HOME][it's][\\n%s][two\nlines][-n][\u00e9] status 7\n")
        .doesNotContain("condor_cod-ssh")
        .endsWith("shell\n");
    assertThat(isSleeping()).isFalse();
    assertThat(user.pool().claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void aShellFollowsTheTerminalAndLeavesNothingBehind(Condor version) throws IOException {
    var user = new RemoteUser(version);
    try (var terminal = new Terminal(user.script(Terminal.commandLine("condor_cod ssh")))) {
      terminal.await("Your condor job");
      terminal.type("stty size\n");
      terminal.await("24 80");
      terminal.resize(40, 132);
      terminal.type(
          "until [ \"$(stty size)\" = '40 132' ]; do sleep 0.1; done; echo size-$((1 + 1))\n");
      terminal.await("size-2");

      terminal.type("sleep " + seconds + "\n");
      Await.until("the foreground command", this::isSleeping);
      terminal.type("\003");
      Await.until("Ctrl-C to end it", () -> !isSleeping());

      terminal.type("setsid nohup sleep " + seconds + " >/dev/null 2>&1 &\n");
      terminal.type("env -i nohup sleep " + seconds + " >/dev/null 2>&1 &\n");
      Await.until("both background commands", () -> sleepers() == 2);
      terminal.type("exit 5\n");
      assertThat(terminal.awaitExit()).as(terminal.screen()).isEqualTo(5);
    }
    assertThat(isSleeping()).isFalse();
    assertThat(user.pool().claims()).isEmpty();
  }

  @ParameterizedTest
  @Extended
  @Versions({"V23, hang-up", "V25, hang-up", "V23, Ctrl-C", "V25, KILL"})
  void theClaimAndItsProcessesEndHoweverTheSessionDoes(Condor version, String end)
      throws IOException {
    var user = new RemoteUser(version);
    String command =
        "condor_cod ssh -lease " + (end.equals("KILL") ? 8 : 600) + " -- nohup sleep " + seconds;
    try (var terminal = new Terminal(user.script(Terminal.commandLine(command)))) {
      Await.until("the command", this::isSleeping);
      ProcessHandle client = terminal.command();
      List<ProcessHandle> helpers = client.descendants().toList();
      assertThat(keyFolderModes(terminal)).containsExactly("rwx------");

      switch (end) {
        case "hang-up" -> terminal.hangUp();
        case "Ctrl-C" -> terminal.type("\003");
        default -> client.destroyForcibly();
      }

      Await.until("the claim to go", () -> user.pool().claims().isEmpty());
      Await.until("the command to end", () -> !isSleeping());
      Await.until(
          "ssh to end",
          () -> Stream.concat(Stream.of(client), helpers.stream()).allMatch(SshIT::hasEnded));
    }
  }

  /** A zombie has no command. */
  private static boolean hasEnded(ProcessHandle process) {
    return process.info().command().isEmpty();
  }

  private static List<String> keyFolderModes(Terminal terminal) throws IOException {
    List<String> modes = new ArrayList<>();
    try (var folders =
        Files.newDirectoryStream(terminal.seenByCommand("/tmp"), "condor_cod-ssh-*")) {
      for (Path folder : folders) {
        modes.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)));
      }
    }
    return modes;
  }

  @ParameterizedTest
  @Versions
  void joinsARunningJobForwardsAPortAndLeavesTheJobRunning(Condor version) throws Exception {
    var user = new RemoteUser(version);
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var service = new ServerSocket(0, 1, loopback)) {
      service.setSoTimeout((int) Await.PATIENCE.toMillis());
      int port = freePort();
      String script =
          """
          condor_cod request --quiet --id-file id
          trap 'condor_cod release --id-file id >/dev/null' EXIT
          echo '[Cmd = "/bin/sleep"; Arguments = "%s"; Iwd = "/"]' >job
          condor_cod activate --id-file id -jobad job >/dev/null
          condor_cod ssh --id-file id -L 127.0.0.1:%d:127.0.0.1:%d -- sh -c 'echo in; read -r _; kill $$' ||
            echo "status $?"
          condor_cod list --json
          read -r _
          """;
      Process shell = user.script(script.formatted(seconds, port, service.getLocalPort())).start();
      try {
        assertThat(shell.inputReader(UTF_8).readLine()).isEqualTo("in");
        try (var near = new Socket(loopback, port);
            Socket far = service.accept()) {
          far.getOutputStream().write(42);
          assertThat(near.getInputStream().read()).isEqualTo(42);
        }
        shell.outputWriter(UTF_8).append('\n').flush();
        assertThat(shell.inputReader(UTF_8).readLine()).isEqualTo("status 143");
        assertThat(TestCli.json(shell.inputReader(UTF_8).readLine()).findValuesAsText("state"))
            .containsExactly("Running");
        assertThat(isSleeping()).isTrue();
      } finally {
        shell.getOutputStream().close();
        Await.until("the script to end", () -> !shell.isAlive());
      }
    }
    assertThat(user.pool().claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void joinsARunInItsWorkingFolder(Condor version) {
    Exit exit =
        new RemoteUser(version)
            .run(
                """
            condor_cod request --quiet --id-file id
            trap 'condor_cod release --id-file id >/dev/null' EXIT
            echo uploaded >file
            mkfifo output
            condor_cod run --id-file id --upload file -- sh -c 'echo; until [ -e done ]; do sleep 0.1; done' >output &
            read -r _ <output
            condor_cod ssh --id-file id -- cat file
            echo 'cat file; : >done' | condor_cod ssh --id-file id | tail -1
            wait $!
            """);
    assertThat(exit.outOrFail()).isEqualTo("uploaded\nuploaded\n");
  }

  @Test
  void copesWithClosedAndFullStreams() {
    Exit exit =
        new RemoteUser(Condor.V25)
            .run(
                """
            condor_cod ssh -- wc -c <&-
            condor_cod ssh -- echo hi >/dev/full || echo "status $?"
            { condor_cod ssh -- yes || echo "status $?" >status; } | head -1
            cat status
            """);
    assertThat(exit.outOrFail()).isEqualTo("0\nstatus 1\ny\nstatus 141\n");
    assertThat(exit.err()).containsOnlyOnce("ERROR: ");
  }

  @Test
  @Extended
  @Needs("micromamba")
  void aCommandInAContainerGivesItsStatus() {
    try (Pool pool = Pool.start(Condor.V25, "production", "apptainer")) {
      Exit exit =
          new RemoteUser(pool)
              .run(
                  """
              condor_cod ssh -- sh -c 'test "$APPTAINER_CONTAINER" && printf out && printf err >&2; exit 3' ||
                echo " $?"
              condor_cod ssh --tty -- sh -c 'printf end; kill $$' >/dev/null || echo $?
              echo 'exit 5' | condor_cod ssh || echo $?
              """);
      assertThat(exit.outOrFail()).isEqualTo("out 3\n143\n5\n");
      assertThat(exit.err()).contains("err").doesNotContain("\ufffd");
      assertThat(pool.claims()).isEmpty();
    }
  }

  private static int freePort() throws IOException {
    try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }
}
