package org.condorcod.cli;

import java.util.List;
import java.util.function.IntSupplier;
import org.condorcod.cli.internal.args.ArgumentParser;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.cli.internal.io.ProcessEnvironment;
import org.condorcod.cli.internal.io.RawText;
import org.condorcod.cli.internal.io.Signals;
import org.condorcod.cli.internal.ssh.SshTool;
import org.condorcod.error.CodException;
import org.jspecify.annotations.Nullable;

/** One run of {@code condor_cod}: picks the subcommand, runs it, and reports any failure. */
final class Dispatcher {
  private final ProcessEnvironment shell;
  private final Signals signals;
  private @Nullable CommandTable command;
  private boolean json;

  Dispatcher(ProcessEnvironment shell, Signals signals) {
    this.shell = shell;
    this.signals = signals;
  }

  /** Returns the exit status. */
  int run(List<String> args) {
    if (shell.program().equals(SshTool.NAME) && !SshTool.leavesToSubcommand(args, shell)) {
      return reporting(() -> asSsh(args), SshTool.FAILURE_STATUS);
    }
    int end = args.indexOf("--");
    json = (end < 0 ? args : args.subList(0, end)).contains(Option.JSON.longName());
    return reporting(() -> dispatch(args), 1);
  }

  private int asSsh(List<String> args) {
    StderrLogging.sendTo(shell.err(), false);
    var none = ArgumentParser.parse(SshTool.NAME, Help.topLevel(), List.of());
    return SshTool.run(new Invocation("", SshTool.NAME, none, shell, signals), args);
  }

  private int reporting(IntSupplier work, int failureStatus) {
    try {
      return work.getAsInt();
    } catch (CodException e) {
      report().print(CommandFailure.of(e));
    } catch (CommandFailure failure) {
      report().print(failure);
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      report().printBug(e);
    }
    return failureStatus;
  }

  private FailureReport report() {
    return new FailureReport(shell, command, json);
  }

  private int dispatch(List<String> args) {
    String program = shell.program();
    if (program.startsWith(ProcessEnvironment.NAME + "_")) {
      command = CommandTable.named(program.substring(ProcessEnvironment.NAME.length() + 1));
    }
    if (command == null && !args.isEmpty() && !args.get(0).startsWith("-")) {
      command = CommandTable.require(args.get(0));
      return call(program + " " + command, args.subList(1, args.size()));
    }
    if (command == null && args.isEmpty()) {
      CommandTable.help().show(null, shell, shell.err(), false);
      return 1;
    }
    if (command == null && !asksAboutProgram(args.get(0))) {
      throw CommandFailure.usage("Name a command first, and then its options.");
    }
    return call(program, args);
  }

  private static boolean asksAboutProgram(String arg) {
    return arg.startsWith("-h")
        || arg.startsWith("-v")
        || arg.startsWith("--h")
        || arg.startsWith("--v");
  }

  private int call(String name, List<String> args) {
    Subcommand subcommand = command == null ? null : command.load();
    Syntax syntax = subcommand == null ? Help.topLevel() : subcommand.syntax();
    var call =
        new Invocation(
            command == null ? "" : command.toString(),
            name,
            ArgumentParser.parse(name, syntax, args),
            shell,
            signals);
    json = call.json();
    if (call.has(Option.VERSION)) {
      Help.showVersion(shell.out(), json);
      return 0;
    }
    if (subcommand == null || call.has(Option.HELP)) {
      // The original's -help goes to stderr; --help is new, and can be piped.
      Output to = args.contains(Option.HELP.longName()) ? shell.out() : shell.err();
      CommandTable.help().show(command, shell, to, json);
      return 0;
    }
    for (String arg : args) {
      RawText.requireDecodable(arg);
    }
    StderrLogging.sendTo(shell.err(), call.has(Option.DEBUG));
    return subcommand.run(call);
  }
}
