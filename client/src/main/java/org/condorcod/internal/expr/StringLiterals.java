package org.condorcod.internal.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/**
 * Strings in the two syntaxes (classad/lexer.cpp, classad/util.cpp).
 *
 * <p>The bracket syntax has C's escapes. The wire's syntax has only {@code \"}, and so cannot
 * express a string that ends in a backslash anywhere but at the end of a line. Nor can it express a
 * line break: the startd hands a job's ad to the starter one attribute a line, where a raw one
 * would begin a new attribute. Such strings are written as {@code eval("...")} around their form in
 * the bracket syntax, which HTCondor evaluates to the same string.
 */
public final class StringLiterals {
  private static final String ESCAPES = "abfnrtv\\\"'?";
  private static final String ESCAPED = "\007\b\f\n\r\t\013\\\"'?";

  private StringLiterals() {}

  /** An expression for the string, on one line, that is safe at any place in another. */
  public static String write(String value) {
    return hasControls(value) || value.endsWith("\\")
        ? "eval(" + quote(quoteWithEscapes(value)) + ")"
        : quote(value);
  }

  /** As {@link #write}, for a string that ends its line. */
  public static String writeLast(String value) {
    return hasControls(value) ? write(value) : quote(value);
  }

  /** Whether the text has a control character other than tab. Refuses what no ad can hold. */
  private static boolean hasControls(String value) {
    boolean found = false;
    for (int i = 0; i < value.length(); ) {
      int c = value.codePointAt(i);
      if (c == 0 || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
        throw new CodException(
            Reason.INVALID_AD,
            "A ClassAd string cannot hold "
                + (c == 0 ? "a NUL character" : "half of a surrogate pair")
                + ", as this one does at index "
                + i
                + ". Remove it, or pass such data in a file.");
      }
      found |= isControl(c);
      i += Character.charCount(c);
    }
    return found;
  }

  private static boolean isControl(int c) {
    return (c < ' ' && c != '\t') || c == 0x7f;
  }

  private static String quote(String value) {
    return '"' + value.replace("\"", "\\\"") + '"';
  }

  private static String quoteWithEscapes(String value) {
    StringBuilder out = new StringBuilder("\"");
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c == '\\' || c == '"' || c == '\n' || c == '\r') {
        out.append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(c)));
      } else if (isControl(c)) {
        out.append('\\').append(c >> 6).append((c >> 3) & 7).append(c & 7);
      } else {
        out.append(c);
      }
    }
    return out.append('"').toString();
  }

  /** Appends the string whose quote is at {@code start}, and returns the offset after it. */
  static int read(Source source, int start, StringBuilder value) {
    String text = source.text();
    char quote = text.charAt(start);
    int i = start + 1;
    while (i < text.length() && text.charAt(i) != quote) {
      char c = text.charAt(i);
      if (c == 0) {
        throw source.invalid(i, "a string cannot hold a NUL character. Remove it.");
      } else if (c != '\\' || i + 1 == text.length()) {
        value.append(c);
        i++;
      } else if (source.bracketSyntax()) {
        i = readEscape(source, i, value);
      } else {
        boolean endsLine = i + 2 == text.length() || text.charAt(i + 2) == '\n';
        boolean escapesQuote = text.charAt(i + 1) == quote && !endsLine;
        value.append(escapesQuote ? quote : c);
        i += escapesQuote ? 2 : 1;
      }
    }
    if (i == text.length()) {
      throw source.invalid(start, "a string is not closed. End it with a plain " + quote + ".");
    }
    return i + 1;
  }

  private static int readEscape(Source source, int start, StringBuilder value) {
    String text = source.text();
    int known = ESCAPES.indexOf(text.charAt(start + 1));
    if (known >= 0) {
      value.append(ESCAPED.charAt(known));
      return start + 2;
    }
    // Octal escapes are bytes, and a run of them is UTF-8.
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int i = start;
    while (text.startsWith("\\", i) && isOctal(text, i + 1)) {
      int end = i + 4;
      int code = 0;
      for (i++; i < end && code < 0x20 && isOctal(text, i); i++) {
        code = code * 8 + text.charAt(i) - '0';
      }
      bytes.write(code);
    }
    String decoded = bytes.toString(UTF_8);
    if (decoded.isEmpty() || decoded.indexOf(0) >= 0 || decoded.indexOf('\uFFFD') >= 0) {
      // HTCondor would drop the backslash, and so silently damage a Windows path.
      throw source.invalid(
          start, "a backslash begins no valid escape. In the bracket syntax, write \\\\ for one.");
    }
    value.append(decoded);
    return i;
  }

  private static boolean isOctal(String text, int i) {
    return i < text.length() && text.charAt(i) >= '0' && text.charAt(i) <= '7';
  }
}
