package org.condorcod.cli;

import java.util.Arrays;
import java.util.List;
import org.condorcod.error.CodException;
import org.jspecify.annotations.Nullable;

/** One run of {@code condor_cod}: picks the subcommand, runs it, and reports any failure. */
final class Cli {
  static final String NAME = "condor_cod";

  private final Shell shell;
  private final Signals signals;
  private @Nullable Verb verb;
  private boolean json;

  Cli(Shell shell, Signals signals) {
    this.shell = shell;
    this.signals = signals;
  }

  /** Returns the exit status. */
  int run(List<String> args) {
    int end = args.indexOf("--");
    json = (end < 0 ? args : args.subList(0, end)).contains(Option.JSON.longName());
    try {
      return dispatch(args);
    } catch (CodException e) {
      Failure.of(e).report(shell, verb, json);
    } catch (Failure failure) {
      failure.report(shell, verb, json);
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      reportFault(e);
    }
    return 1;
  }

  private int dispatch(List<String> args) {
    String program = shell.program();
    if (program.startsWith(NAME + "_")) {
      verb = Verb.named(program.substring(NAME.length() + 1));
    }
    if (verb == null && !args.isEmpty() && !args.get(0).startsWith("-")) {
      verb = verb(args.get(0));
      return call(program + " " + verb, args.subList(1, args.size()));
    }
    if (verb == null && args.isEmpty()) {
      Help.show(null, shell, shell.err(), false);
      return 1;
    }
    if (verb == null && !asksAboutProgram(args.get(0))) {
      throw Failure.usage("Name a command first, and then its options.");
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
    Subcommand subcommand = verb == null ? null : verb.load();
    Syntax syntax = subcommand == null ? Help.topLevel() : subcommand.syntax();
    var call = new Call(name, Parser.parse(name, syntax, args), shell, signals);
    json = call.json();
    if (call.has(Option.VERSION)) {
      Help.showVersion(shell.out(), json);
      return 0;
    }
    if (subcommand == null || call.has(Option.HELP)) {
      // The original's -help goes to stderr; --help is new, and can be piped.
      Output to = args.contains(Option.HELP.longName()) ? shell.out() : shell.err();
      Help.show(verb, shell, to, json);
      return 0;
    }
    StderrLogging.sendTo(shell.err(), call.has(Option.DEBUG));
    return subcommand.run(call);
  }

  /** The subcommand of this name. */
  static Verb verb(String word) {
    Verb named = Verb.named(word);
    if (named != null) {
      return named;
    }
    String echo = Text.echo(word);
    Failure failure =
        Failure.usage(
            "unknown command \"" + NAME + " " + echo.substring(1, echo.length() - 1) + '"');
    Text.closest(word, Arrays.stream(Verb.values()).map(Verb::toString).toList())
        .ifPresent(meant -> failure.advise("Did you mean '" + meant + "'?"));
    throw failure;
  }

  /** A fault of ours gets one line too: enough to find it by. */
  private void reportFault(Throwable fault) {
    StackTraceElement[] trace = fault.getStackTrace();
    String message =
        Text.withoutKeys(
            "condor_cod has failed in a way that it should not: "
                + fault
                + (trace.length == 0 ? "" : ", in " + trace[0])
                + ". Check for claims with 'condor_cod list', and please report this.");
    shell.err().remark("ERROR: " + message);
    if (json) {
      Json failure = Json.ok(false).put("reason", "INTERNAL").put("message", message);
      failure.put("startd", null).put("daemonMessage", null).put("claimsLeft", List.of());
      shell.out().remark(failure.toString());
    }
  }
}
