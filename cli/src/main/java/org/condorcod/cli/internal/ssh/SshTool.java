package org.condorcod.cli.internal.ssh;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.CodClient;
import org.condorcod.cli.internal.args.ArgumentParser;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.ProcessEnvironment;
import org.condorcod.cli.internal.io.RawText;
import org.condorcod.cli.internal.io.Signals;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;

/** {@code condor_cod_ssh}: OpenSSH's command line, with a claim in the host's place. */
public final class SshTool {
  public static final String NAME = "condor_cod_ssh";

  /** As for ssh, so that rsync and others can tell it from the command's own failure. */
  public static final int FAILURE_STATUS = 255;

  private SshTool() {}

  /**
   * Whether the arguments are rather those of {@code condor_cod ssh}, which a link of this name
   * also runs.
   */
  public static boolean leavesToSubcommand(List<String> args, ProcessEnvironment shell) {
    SshCommandLine line = SshCommandLine.parse(args);
    int hostAt = line.host().map(args::indexOf).orElse(args.size());
    Syntax syntax = new SshCommand().syntax();
    for (String word : args.subList(0, hostAt)) {
      if (word.length() > 2
          && (word.startsWith("--")
              || syntax.options().stream()
                  .anyMatch(option -> option.toString().startsWith(word)))) {
        return true;
      }
    }
    try {
      List<String> command =
          new Invocation("", NAME, ArgumentParser.parse(NAME, syntax, args), shell, Signals.none())
              .command();
      int before = args.size() - command.size() - 1;
      boolean fits = command.isEmpty() || (before >= 0 && args.get(before).equals("--"));
      return fits && !line.host().filter(host -> isClaim(host, shell)).isPresent();
    } catch (CommandFailure notItsSyntax) {
      return false;
    }
  }

  /** The call has no arguments of its own: the client's settings come from the environment. */
  public static int run(Invocation call, List<String> args) {
    SshCommandLine line = SshCommandLine.parse(args);
    List<String> options = new ArrayList<>(line.options());
    boolean subsystem = options.removeIf("-s"::equals);
    String words = String.join(" ", line.command());
    RemoteCommand command =
        subsystem ? RemoteCommand.subsystem(words) : RemoteCommand.shellLine(words);
    if (command.isShell() && line.any("tTNWn").isEmpty() && call.err().isTerminal()) {
      options.add("-t"); // To ssh, our line is a command.
    }
    var ssh = new OpenSsh(call, new SshArguments(options, command));
    if (line.any("VQ").isPresent()) {
      return ssh.runAlone();
    }
    refuseUnusable(line);
    ClaimId id =
        idOf(
            line.host()
                .orElseThrow(() -> invalid("Name a claim: " + NAME + " [OPTIONS] CLAIM [COMMAND]")),
            call.shell());
    try (CodClient cod = ClientOptions.builder(call).build()) {
      return new SshSessions(call, ssh, cod).onClaim(cod.claim(id), RemoteCommand.Place.HOME);
    }
  }

  private static void refuseUnusable(SshCommandLine line) {
    if (line.any("f").isPresent()) {
      throw invalid(
          "-f cannot work, because this process carries the connection. Use -n and & instead.");
    }
    line.any("JMOS")
        .ifPresent(
            option -> {
              throw invalid(
                  option + " cannot work, because each connection goes through the job's starter.");
            });
  }

  static boolean isClaim(String host, ProcessEnvironment shell) {
    try {
      idOf(host, shell);
      return true;
    } catch (CodException e) {
      return false;
    }
  }

  private static ClaimId idOf(String host, ProcessEnvironment shell) {
    if (host.contains(">#")) {
      return ClaimId.parse(host.replaceFirst("^[\\w.-]+@", ""));
    }
    RawText.requireDecodable(host);
    Path whole = shell.directory().resolve(host);
    // As in user@host. The account is the job's in any case.
    List<ClaimId> ids =
        ClaimId.readAll(
            Files.exists(whole)
                ? whole
                : shell.directory().resolve(host.replaceFirst("^[\\w.-]+@", "")));
    if (ids.size() > 1) {
      throw invalid(
          TerminalText.echo(host) + " holds " + ids.size() + " ids, and " + NAME + " takes one.");
    }
    return ids.get(0);
  }

  private static CodException invalid(String message) {
    return new CodException(Reason.INVALID_ARGUMENT, message);
  }
}
