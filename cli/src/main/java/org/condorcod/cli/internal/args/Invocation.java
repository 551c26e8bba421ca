package org.condorcod.cli.internal.args;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.cli.internal.io.PrivateFile;
import org.condorcod.cli.internal.io.ProcessEnvironment;
import org.condorcod.cli.internal.io.Progress;
import org.condorcod.cli.internal.io.Signals;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** One call of a subcommand: its parsed arguments, its environment and its signals. */
public final class Invocation {
  private static final String UNITS = "smhd";
  private static final int[] UNIT_SECONDS = {1, 60, 3600, 86_400};

  private final String subcommand;
  private final String name;
  private final ParseResult parsed;
  private final ProcessEnvironment shell;
  private final Signals signals;

  public Invocation(
      String subcommand,
      String name,
      ParseResult parsed,
      ProcessEnvironment shell,
      Signals signals) {
    this.subcommand = subcommand;
    this.name = name;
    this.parsed = parsed;
    this.shell = shell;
    this.signals = signals;
  }

  /** The subcommand's name, such as {@code release}. */
  public String subcommand() {
    return subcommand;
  }

  /** The program and subcommand, as messages call them. */
  public String name() {
    return name;
  }

  public ProcessEnvironment shell() {
    return shell;
  }

  public Signals signals() {
    return signals;
  }

  public Output out() {
    return shell.out();
  }

  public Output err() {
    return shell.err();
  }

  public boolean json() {
    return has(Option.JSON);
  }

  /** Whether the option was given. False for one that this subcommand does not take. */
  public boolean has(Option option) {
    return parsed.hasMatchedOption(option.longName());
  }

  /** Each value that the option was given, in order. */
  public List<String> all(Option option) {
    OptionSpec matched = parsed.matchedOption(option.longName());
    return matched == null ? List.of() : matched.originalStringValues();
  }

  /** The option's last value. */
  public Optional<String> text(Option option) {
    List<String> values = all(option);
    return values.isEmpty() ? Optional.empty() : Optional.of(values.get(values.size() - 1));
  }

  /** All words after the subcommand's name, as they were given. */
  public List<String> arguments() {
    return parsed.originalArgs();
  }

  /** The words after the options. */
  public List<String> command() {
    return parsed.hasMatchedPositional(0)
        ? parsed.matchedPositional(0).originalStringValues()
        : List.of();
  }

  public Optional<Path> path(Option option) {
    Optional<String> text = text(option);
    return text.isEmpty() ? Optional.empty() : Optional.of(path(option, text.get()));
  }

  /** One of the option's values, as a path. */
  public Path path(Option option, String text) {
    if (text.isEmpty()) {
      throw badValue(option, "a file name", text);
    }
    try {
      return shell.directory().resolve(text);
    } catch (InvalidPathException e) {
      throw badValue(option, "a file name that is valid on this system and in this locale", text);
    }
  }

  /** Prepares the file that the option names for writing, or returns null if it was not given. */
  public @Nullable PrivateFile privateFile(Option option) {
    Path path = path(option).orElse(null);
    try {
      return path == null ? null : PrivateFile.prepare(path);
    } catch (CodException e) {
      throw CommandFailure.ofFile(text(option).orElseThrow(), e.getCause(), e);
    }
  }

  /** A progress line, which shows only on a terminal. */
  public Progress progress(boolean quiet) {
    return new Progress(err(), !quiet && shell.isInteractive(err()));
  }

  public Optional<Integer> number(Option option, int least, int most) {
    String text = text(option).orElse(null);
    if (text == null) {
      return Optional.empty();
    }
    long number = wholeNumber(text.strip());
    if (number < least || number > most) {
      throw badValue(option, "a whole number from " + least + " to " + most);
    }
    return Optional.of((int) number);
  }

  /** A number of seconds, or of the unit that follows it. The original took -1 for "not given". */
  public Optional<Duration> duration(Option option) {
    String text = text(option).orElse("-1").strip();
    if (text.equals("-1") && (option.original() || !has(option))) {
      return Optional.empty();
    }
    int unit = text.isEmpty() ? -1 : UNITS.indexOf(text.charAt(text.length() - 1));
    long number = wholeNumber(unit < 0 ? text : text.substring(0, text.length() - 1));
    long seconds = number * UNIT_SECONDS[Math.max(unit, 0)];
    if (number < 0 || seconds > Integer.MAX_VALUE) {
      throw badValue(option, "whole seconds, or a time such as 90s, 10m, 2h or 1d");
    }
    return Optional.of(Duration.ofSeconds(seconds));
  }

  /** The number. For other text, a value that is below every allowed range. */
  private static long wholeNumber(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      return Integer.MIN_VALUE - 1L;
    }
  }

  private CodException badValue(Option option, String wanted) {
    return badValue(option, wanted, text(option).orElse(""));
  }

  private static CodException badValue(Option option, String wanted, String given) {
    return new CodException(
        Reason.INVALID_ARGUMENT,
        option + " takes " + wanted + ", not " + TerminalText.echo(given) + ".");
  }

  /** Fails if the first option is given together with any of the others. */
  public void refuseTogether(Option one, Option... others) {
    for (Option other : others) {
      if (has(one) && has(other)) {
        throw CommandFailure.usage("You cannot specify both " + one + " and " + other);
      }
    }
  }

  /** Fails if any of the others is given without the first option. */
  public void refuseWithout(Option needed, Option... others) {
    for (Option other : others) {
      if (has(other) && !has(needed)) {
        throw CommandFailure.usage(other + " goes only with " + needed);
      }
    }
  }
}
