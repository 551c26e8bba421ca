package org.condorcod.cli.internal.args;

import org.jspecify.annotations.Nullable;

/**
 * An option, spelled {@code --name}. One that the original tool had is also spelled {@code -name},
 * or any prefix of that which is unique among the subcommand's original options.
 *
 * @param label what help calls its value; null if it takes none
 * @param help one or two sentences; empty to leave the option out of the help
 */
public record Option(
    String name,
    @Nullable String label,
    String help,
    boolean original,
    @Nullable String shortName) {
  public static final Option HELP = flag("help", "Show this help.").fromOriginal();
  public static final Option VERSION = flag("version", "Show the version.").fromOriginal();
  public static final Option DEBUG =
      flag("debug", "Show each protocol step on stderr, without secrets.").fromOriginal();
  public static final Option JSON = flag("json", "Print the result or the failure as JSON.");

  public static Option flag(String name, String help) {
    return new Option(name, null, help, false, null);
  }

  public static Option value(String name, String label, String help) {
    return new Option(name, label, help, false, null);
  }

  public Option fromOriginal() {
    return new Option(name, label, help, true, shortName);
  }

  /** Adds a one-letter name that users know from another tool, such as {@code -L}. */
  public Option withShortName(String letter) {
    return new Option(name, label, help, original, letter);
  }

  public Option withHelp(String text) {
    return new Option(name, label, text, original, shortName);
  }

  public String longName() {
    return "--" + name;
  }

  /** The spelling for messages: the original's, where there is one. */
  @Override
  public String toString() {
    return original ? "-" + name : longName();
  }
}
