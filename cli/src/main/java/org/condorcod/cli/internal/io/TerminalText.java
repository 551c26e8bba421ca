package org.condorcod.cli.internal.io;

import org.condorcod.id.ClaimId;

/** Makes text from users and daemons safe to show on a terminal. */
public final class TerminalText {
  private static final int LONGEST_ECHO = 200;

  private TerminalText() {}

  /** The line, with escapes for each character that could control a terminal or fake a line. */
  public static String printable(String line) {
    var shown = new StringBuilder(line.length());
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      boolean reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
      if (reorders || (Character.isISOControl(c) && c != '\t')) {
        shown.append(escaped(c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  static String escaped(char c) {
    return "\\u" + Integer.toHexString(0x10000 | c).substring(1);
  }

  /** The text, with ids in their public form and tokens unsigned, as in the library's errors. */
  public static String withoutKeys(String text) {
    return ClaimId.hideKeys(text);
  }

  /** An argument, quoted for an error. A shell may have split a key from its id, so hide it too. */
  public static String echo(String argument) {
    String shown = withoutKeys(argument).replaceAll("\\p{XDigit}{24,}+", "...");
    return "'"
        + (shown.length() > LONGEST_ECHO ? shown.substring(0, LONGEST_ECHO) + "..." : shown)
        + "'";
  }
}
