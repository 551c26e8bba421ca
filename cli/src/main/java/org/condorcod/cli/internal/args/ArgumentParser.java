package org.condorcod.cli.internal.args;

import java.io.File;
import java.util.List;
import org.condorcod.cli.internal.io.Platform;
import org.condorcod.cli.internal.io.Suggestions;
import org.condorcod.cli.internal.io.TerminalText;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses one subcommand's arguments with Picocli, and reports errors in the original's words. */
public final class ArgumentParser {
  private ArgumentParser() {}

  /**
   * Parses, or throws a usage {@link CommandFailure}.
   *
   * @param name the program and subcommand, as messages call them
   */
  public static ParseResult parse(String name, Syntax syntax, List<String> args) {
    try {
      return new CommandLine(syntax.toParse(args)).parseArgs(args.toArray(new String[0]));
    } catch (ParameterException e) {
      throw usageError(name + ": ", syntax, e);
    }
  }

  private static CommandFailure usageError(String prefix, Syntax syntax, ParameterException e) {
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      return unknown(prefix, syntax, unmatched.getUnmatched().get(0));
    }
    if (e instanceof MissingParameterException missing
        && missing.getMissing().get(0) instanceof OptionSpec option) {
      return CommandFailure.usage(prefix, "'" + option.names()[0] + "' requires another argument");
    }
    if (e.getArgSpec() instanceof OptionSpec option) {
      return CommandFailure.usage(prefix, "'" + option.names()[0] + "' takes no value");
    }
    return CommandFailure.usage(prefix, TerminalText.echo(String.valueOf(e.getMessage())));
  }

  private static CommandFailure unknown(String prefix, Syntax syntax, String arg) {
    if (syntax.meanings(arg) > 1) {
      return CommandFailure.usage(prefix, TerminalText.echo(arg) + " is ambiguous");
    }
    CommandFailure failure = CommandFailure.usage(prefix, TerminalText.echo(arg) + " is invalid");
    if (arg.contains(">#")) {
      return failure.advise(
          "A claim id goes after -id, in "
              + (Platform.current().isWindows() ? "double" : "single")
              + " quotes.");
    }
    if (!arg.startsWith("-") && new File(arg).isFile() && syntax.meanings("--id-file") > 0) {
      return failure.advise("A file of ids goes after --id-file.");
    }
    List<String> names =
        syntax.options().stream().filter(o -> !o.help().isEmpty()).map(Option::longName).toList();
    Suggestions.closest(arg.split("=", 2)[0], names)
        .ifPresent(meant -> failure.advise("Did you mean '" + meant + "'?"));
    return arg.startsWith("-")
        ? failure
        : failure.advise(
            "No option comes before it. If it is part of a value, put that in quotes.");
  }
}
