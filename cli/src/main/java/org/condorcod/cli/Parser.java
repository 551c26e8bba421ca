package org.condorcod.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs Picocli over one subcommand's arguments, and words its complaints as the original did. */
final class Parser {
  private Parser() {}

  /**
   * Parses, or throws a usage {@link Failure}.
   *
   * @param name the program and subcommand, as messages call them
   */
  static ParseResult parse(String name, Syntax syntax, List<String> args) {
    try {
      return new CommandLine(syntax.toParse(args)).parseArgs(args.toArray(new String[0]));
    } catch (ParameterException e) {
      throw complaint(name + ": ", syntax, e);
    }
  }

  private static Failure complaint(String prefix, Syntax syntax, ParameterException e) {
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      return unknown(prefix, syntax, unmatched.getUnmatched().get(0));
    }
    if (e instanceof MissingParameterException missing
        && missing.getMissing().get(0) instanceof OptionSpec option) {
      return Failure.usage(prefix, "'" + option.names()[0] + "' requires another argument");
    }
    if (e.getArgSpec() instanceof OptionSpec option) {
      return Failure.usage(prefix, "'" + option.names()[0] + "' takes no value");
    }
    return Failure.usage(prefix, Text.echo(String.valueOf(e.getMessage())));
  }

  private static Failure unknown(String prefix, Syntax syntax, String arg) {
    if (syntax.meanings(arg) > 1) {
      return Failure.usage(prefix, Text.echo(arg) + " is ambiguous");
    }
    Failure failure = Failure.usage(prefix, Text.echo(arg) + " is invalid");
    if (arg.contains(">#")) {
      return failure.advise("A claim id goes after -id, in single quotes.");
    }
    List<String> names =
        syntax.options().stream().filter(o -> !o.help().isEmpty()).map(Option::longName).toList();
    Text.closest(arg.split("=", 2)[0], names)
        .ifPresent(meant -> failure.advise("Did you mean '" + meant + "'?"));
    return arg.startsWith("-")
        ? failure
        : failure.advise("It follows no option. If it is part of a value, put that in quotes.");
  }
}
