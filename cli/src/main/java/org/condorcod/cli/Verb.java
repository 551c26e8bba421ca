package org.condorcod.cli;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The table of subcommands, in the order of the help. Only the one in use is ever loaded. */
enum Verb {
  HELP(null, "Show the help of a subcommand.");

  /** What the original's result lines call the command; null if it had no such subcommand. */
  final @Nullable String wireName;

  final String summary;

  Verb(@Nullable String wireName, String summary) {
    this.wireName = wireName;
    this.summary = summary;
  }

  Subcommand load() {
    return switch (this) {
      case HELP -> new HelpCommand();
    };
  }

  static @Nullable Verb named(String word) {
    for (Verb verb : values()) {
      if (verb.toString().equals(word)) {
        return verb;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
