package org.condorcod.cli.internal.io;

/** Quotes text for a POSIX shell. */
public final class ShellWords {
  private ShellWords() {}

  /** The text as one word that a shell does not expand. */
  public static String quote(String text) {
    return text.matches("[\\w./:,@+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
