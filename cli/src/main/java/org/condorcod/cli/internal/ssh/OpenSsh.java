package org.condorcod.cli.internal.ssh;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.SshConnection;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.RawText;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Runs the user's own {@code ssh} over a connection to a job's sshd. */
final class OpenSsh {
  static final Option FORWARD =
      Option.value(
              "forward",
              "PORT:HOST:HOSTPORT",
              "Forward a local port to the execute machine, as in ssh -L. May be repeated.")
          .withShortName("-L");
  static final Option TTY =
      Option.flag("tty", "Give COMMAND a terminal. A shell gets one by default.");

  /** With these, ssh trusts only the starter's host key, and offers only the starter's key. */
  private static final List<String> SETTINGS =
      List.of(
          "IdentityFile=" + SessionFolder.KEY,
          "IdentitiesOnly=yes",
          "IdentityAgent=none",
          "UserKnownHostsFile=" + SessionFolder.KNOWN_HOSTS,
          "GlobalKnownHostsFile=/dev/null",
          "StrictHostKeyChecking=yes",
          "BatchMode=yes",
          "ExitOnForwardFailure=yes",
          "ServerAliveInterval=60",
          "LogLevel=ERROR");

  private final Invocation call;
  private final Path program;
  private final String remoteCommand;
  private final StatusMark mark;

  private OpenSsh(Invocation call, Path program, String remoteCommand, StatusMark mark) {
    this.call = call;
    this.program = program;
    this.remoteCommand = remoteCommand;
    this.mark = mark;
  }

  /** Checks what can be checked before a slot is claimed. */
  static OpenSsh prepare(Invocation call, boolean jobEndsAfterwards) {
    call.command().forEach(RawText::requireUtf8);
    var mark = new StatusMark();
    String command = RemoteCommand.line(call.command(), jobEndsAfterwards, mark);
    for (String folder : call.shell().variable("PATH").orElse("").split(File.pathSeparator, -1)) {
      Path ssh = call.shell().directory().resolve(folder).resolve("ssh").toAbsolutePath();
      if (!folder.isEmpty() && Files.isRegularFile(ssh) && Files.isExecutable(ssh)) {
        return new OpenSsh(call, ssh, command, mark);
      }
    }
    throw new CodException(
        Reason.UNSUPPORTED, "There is no ssh on this machine's PATH. Install the OpenSSH client.");
  }

  /** Returns the status of the remote shell or command, or 255 if ssh itself failed. */
  int run(SshConnection connection) {
    try (SessionFolder folder = SessionFolder.create(connection)) {
      Process ssh = start(connection.user(), folder.path());
      try {
        // With --json, stdout holds the JSON and nothing else.
        var out =
            SessionOutput.start(ssh.getInputStream(), call.json() ? call.err() : call.out(), mark);
        var err = SessionOutput.start(ssh.getErrorStream(), call.err(), mark);
        int status = ssh.waitFor();
        out.finish();
        err.finish();
        return mark.status().orElse(status);
      } finally {
        ssh.destroy(); // On TERM, ssh restores the terminal's settings.
        ssh.onExit().join();
      }
    } catch (InterruptedException e) {
      throw new CodException(Reason.CANCELLED, "Interrupted. The SSH session was closed.");
    } catch (IOException e) {
      throw new CodException(Reason.FILE_ERROR, "Cannot start ssh: " + e.getMessage(), e);
    }
  }

  private Process start(String user, Path folder) throws IOException {
    // The user's ssh_config is not read: it could share this connection, or forward an agent.
    List<String> command =
        new ArrayList<>(List.of(program.toString(), "-F", "/dev/null", "-l", user));
    SETTINGS.forEach(setting -> command.add("-o" + setting));
    command.add("-oProxyCommand=" + SshProxy.commandLine().replace("%", "%%"));
    call.all(FORWARD).forEach(forward -> command.addAll(List.of("-L", forward)));
    if (call.has(TTY)) {
      command.add("-tt");
    } else if (call.command().isEmpty()) {
      command.add("-t");
    }
    command.addAll(List.of("--", SessionFolder.HOST, remoteCommand));
    var ssh =
        new ProcessBuilder(command).directory(folder.toFile()).redirectInput(Redirect.INHERIT);
    ssh.environment().put("SHELL", "/bin/sh"); // It runs the ProxyCommand.
    return ssh.start();
  }
}
