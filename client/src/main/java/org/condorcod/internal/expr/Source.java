package org.condorcod.internal.expr;

import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Secrets;

/**
 * Text to be parsed, and where it came from.
 *
 * @param text the text
 * @param name what messages call it
 * @param firstLine the number of its first line, or 0 if messages should give no line
 * @param bracketSyntax whether its strings have the escapes of the bracket syntax
 */
public record Source(String text, String name, int firstLine, boolean bracketSyntax) {
  private static final int EXCERPT_LENGTH = 100;

  /** An expression that stands alone, in the wire's syntax. */
  public static Source expression(String text) {
    return new Source(text.strip(), "the expression", 0, false);
  }

  /** The start of a text, safe to quote in a message. */
  public static String excerpt(String text) {
    String hidden = Secrets.hide(text);
    StringBuilder shown = new StringBuilder();
    hidden
        .codePoints()
        .limit(EXCERPT_LENGTH)
        .forEach(c -> shown.appendCodePoint(c == '\t' ? ' ' : Character.isISOControl(c) ? '?' : c));
    return shown.length() < hidden.length() ? shown + "..." : shown.toString();
  }

  /** A failure that quotes the line which holds that offset. */
  CodException failure(Reason reason, int offset, String cause) {
    int at = Math.min(offset, text.stripTrailing().length());
    int start = text.lastIndexOf('\n', at - 1) + 1;
    int end = text.indexOf('\n', at);
    long line = firstLine + text.chars().limit(start).filter(c -> c == '\n').count();
    String quoted = excerpt(text.substring(start, end < 0 ? text.length() : end).strip());
    return new CodException(
        reason,
        "Cannot parse "
            + name
            + (firstLine == 0 ? "" : ", line " + line)
            + ": "
            + cause
            + (quoted.isEmpty() ? "" : "\n  " + quoted));
  }

  CodException invalid(int offset, String cause) {
    return failure(Reason.INVALID_AD, offset, cause);
  }
}
