package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Needs;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** {@code condor_cod_ssh} with the real OpenSSH, and the tools that call it. */
@Needs("ssh")
class SshToolIT {
  private static final String CLAIM =
      """
      condor_cod request --quiet --id-file claim.id
      trap 'condor_cod release --id-file claim.id >/dev/null' EXIT
      """;
  private static final String STATES =
      "condor_cod list --json | grep -o '\"state\": *\"[A-Za-z]*' | sed 's/.*\"//'\n";

  @ParameterizedTest
  @Versions
  void runsALineOfShellOnAnIdleClaimAndKeepsTheHostKey(Condor version) {
    Exit exit =
        RemoteUser.withHome(version)
            .run(
                CLAIM
                    + """
          echo in | condor_cod_ssh -T -l nobody claim.id pwd '&&' 'cat;' echo '"a  b"' '$((1 + 1)); exit 3' || echo $?
          printf 'Host *\\n  UserKnownHostsFile /dev/null\\n  ProxyCommand false\\n' >config
          condor_cod_ssh -v -F config -o StrictHostKeyChecking=no -oHostKeyAlias=other "$(cat claim.id)" true 2>log
          grep -c "'execute-machine' is known and matches" log
          condor_cod_ssh -S socket claim.id true || echo $?
          condor_cod_ssh absent.id true || echo $?
                    condor_cod_ssh -debug claim.id true || condor_cod_ssh bob@claim.id id -un
          condor_cod ssh --id-file claim.id -- 'echo hello' || echo $?
          condor_cod_ssh -lease 30 -- echo as the subcommand
          """
                    + STATES);
    assertThat(exit.outOrFail())
        .isEqualTo(
            "/home/coduser2\nin\na  b 2\n3\n1\n255\n255\ncoduser2\n127\nas the subcommand\nIdle\n");
    assertThat(exit.err())
        .contains("-S cannot work", "only OpenSSH's options", "absent.id", "put sh -c before it");
  }

  @ParameterizedTest
  @Versions
  @Needs({"rsync", "scp"})
  void rsyncAndScpCopyBothWays(Condor version) {
    Exit exit =
        RemoteUser.withHome(version)
            .run(
                CLAIM
                    + """
          mkdir tree; head -c 3000000 /dev/urandom >'tree/a b'; printf '\\365' >tree/mark
          rsync -a -e condor_cod_ssh tree claim.id:
          scp -q -r -S condor_cod_ssh claim.id:tree back
          scp -q -O -r -S condor_cod_ssh back claim.id:again
          rsync -a -e condor_cod_ssh claim.id:again/ last
          diff -r tree last
          condor_cod_ssh claim.id rm -r tree again
          """
                    + STATES);
    assertThat(exit.outOrFail() + exit.err()).isEqualTo("Idle\n");
  }

  @ParameterizedTest
  @Extended
  @Versions
  @Needs("parallel")
  void gnuParallelRunsSeveralSessionsOnOneClaim(Condor version) {
    Exit exit =
        RemoteUser.withHome(version)
            .run(
                CLAIM
                    + """
          HOME=$PWD parallel --will-cite -k --ssh condor_cod_ssh -S 3/claim.id 'sleep {}; echo {} $(id -un)' ::: 0 3 1 0
          """
                    + STATES);
    assertThat(exit.outOrFail())
        .isEqualTo("0 coduser2\n3 coduser2\n1 coduser2\n0 coduser2\nIdle\n");
  }

  @ParameterizedTest
  @Versions({
    "V25, condor_cod ssh --id-file claim.id",
    "V23, condor_cod ssh",
    "V23, condor_cod_ssh claim.id"
  })
  void forwardsARemotePortWithNoCommand(Condor version, String command) throws Exception {
    RemoteUser user = RemoteUser.withHome(version);
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var service = new ServerSocket(0, 1, loopback)) {
      service.setSoTimeout((int) Await.PATIENCE.toMillis());
      int port;
      try (var probe = new ServerSocket(0, 1, loopback)) {
        port = probe.getLocalPort();
      }
      String script =
          CLAIM
              + "%s -N -R %d:127.0.0.1:%d &\nread -r _ || kill $!\nwait $! || echo $?\n"
                  .formatted(command, port, service.getLocalPort())
              + STATES;
      Process shell = user.script(script).start();
      try {
        Await.until("the remote port", () -> send(port, 42));
        try (Socket near = service.accept()) {
          assertThat(near.getInputStream().read()).isEqualTo(42);
        }
      } finally {
        shell.getOutputStream().close();
      }
      assertThat(shell.inputReader(UTF_8).lines()).containsExactly("143", "Idle");
      assertThat(shell.waitFor()).isZero();
    }
    assertThat(user.pool().claims()).isEmpty();
  }

  private static boolean send(int port, int value) {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write(value);
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }
}
