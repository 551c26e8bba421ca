package org.condorcod.cli.internal.ssh;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.SshConnection;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.io.Platform;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Runs the user's own {@code ssh} over a connection to a job's sshd. */
final class OpenSsh {
  /**
   * With these, ssh trusts only the starter's host key, and reaches only its sshd. They come before
   * the user's options, because ssh takes the first value that it is given.
   */
  private static final List<String> FIXED =
      List.of(
          "IgnoreUnknown=KnownHostsCommand,ForkAfterAuthentication,UseKeychain",
          "HostKeyAlias=" + SessionFolder.HOST,
          "HostName=" + SessionFolder.HOST,
          "GlobalKnownHostsFile=/dev/null",
          "KnownHostsCommand=none",
          "StrictHostKeyChecking=yes",
          "VerifyHostKeyDNS=no",
          "NoHostAuthenticationForLocalhost=no",
          "UpdateHostKeys=no",
          "CanonicalizeHostname=no",
          "ControlPath=none",
          "ProxyUseFdpass=no",
          "ForkAfterAuthentication=no",
          "IdentitiesOnly=yes",
          "BatchMode=yes");

  private static final List<String> DEFAULTS =
      List.of("ExitOnForwardFailure=yes", "ServerAliveInterval=60", "LogLevel=ERROR");

  private final Invocation call;
  private final Path program;
  private final SshArguments arguments;

  /** Checks what can be checked before a slot is claimed. */
  OpenSsh(Invocation call, SshArguments arguments) {
    this.call = call;
    this.arguments = arguments;
    this.program = find(call);
  }

  private static Path find(Invocation call) {
    for (String folder : call.shell().variable("PATH").orElse("").split(File.pathSeparator, -1)) {
      Path ssh =
          call.shell()
              .directory()
              .resolve(folder)
              .resolve(Platform.current().programFile("ssh"))
              .toAbsolutePath();
      if (!folder.isEmpty() && Files.isRegularFile(ssh) && Files.isExecutable(ssh)) {
        return ssh;
      }
    }
    throw new CodException(
        Reason.UNSUPPORTED, "There is no ssh on this machine's PATH. Install the OpenSSH client.");
  }

  /** Returns the status of the remote shell or command, or 255 if ssh itself failed. */
  int run(SshConnection connection, RemoteCommand.Place place) {
    var mark = new StatusMark();
    try (SessionFolder folder = SessionFolder.create(connection)) {
      List<String> options = options(connection.user(), folder.path());
      options.addAll(List.of("--", SessionFolder.HOST, arguments.command().line(place, mark)));
      return run(options, mark);
    } catch (IOException e) {
      throw cannotStart(e);
    }
  }

  /** For options that only ask about ssh itself, such as -V. */
  int runAlone() {
    return run(arguments.options(), new StatusMark());
  }

  private int run(List<String> options, StatusMark mark) {
    try {
      Process ssh = start(options);
      try {
        // With --json, stdout holds the JSON and nothing else.
        var out =
            SessionOutput.start(
                ssh.getInputStream(),
                call.json() ? call.err() : call.out(),
                arguments.mayHaveTerminal() ? Optional.of(mark) : Optional.empty());
        var err = SessionOutput.start(ssh.getErrorStream(), call.err(), Optional.of(mark));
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
      throw cannotStart(e);
    }
  }

  private List<String> options(String user, Path folder) {
    // The user's ssh_config is not read: it could forward an agent.
    List<String> options = new ArrayList<>(List.of("-F", "/dev/null", "-l", user));
    FIXED.forEach(setting -> options.add("-o" + setting));
    options.add("-oIdentityFile=" + quoted(folder.resolve(SessionFolder.KEY)));
    options.add("-oUserKnownHostsFile=" + quoted(folder.resolve(SessionFolder.KNOWN_HOSTS)));
    options.add("-oProxyCommand=" + SshProxy.commandLine(folder).replace("%", "%%"));
    options.addAll(arguments.options());
    if (arguments.options().stream().anyMatch(option -> option.startsWith("-R"))) {
      options.add("-oLogLevel=INFO"); // It tells which port the sshd has chosen for port 0.
    }
    DEFAULTS.forEach(setting -> options.add("-o" + setting));
    return options;
  }

  private static String quoted(Path file) {
    return '"' + file.toString().replace(File.separatorChar, '/').replace("%", "%%") + '"';
  }

  private Process start(List<String> options) throws IOException {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(options);
    var ssh =
        new ProcessBuilder(command)
            .directory(call.shell().directory().toAbsolutePath().toFile())
            .redirectInput(Redirect.INHERIT);
    ssh.environment().put("SHELL", "/bin/sh"); // It runs the ProxyCommand.
    return ssh.start();
  }

  private static CodException cannotStart(IOException e) {
    return new CodException(Reason.FILE_ERROR, "Cannot start ssh: " + e.getMessage(), e);
  }
}
