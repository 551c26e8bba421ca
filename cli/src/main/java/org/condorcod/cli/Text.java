package org.condorcod.cli;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Makes other people's text fit to show. */
final class Text {
  private static final int LONGEST_ECHO = 200;

  private Text() {}

  /** The line, with each character that could steer a terminal or fake a line spelled out. */
  static String printable(String line) {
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
  static String withoutKeys(String text) {
    return new CodException(Reason.INVALID_ARGUMENT, text).getMessage();
  }

  /** An argument, quoted for an error. A shell may have split a key from its id, so hide it too. */
  static String echo(String argument) {
    String shown = withoutKeys(argument).replaceAll("\\p{XDigit}{24,}+", "...");
    return "'"
        + (shown.length() > LONGEST_ECHO ? shown.substring(0, LONGEST_ECHO) + "..." : shown)
        + "'";
  }

  /** The name that was probably meant: one that starts with the word, or is a slip or two away. */
  static Optional<String> closest(String word, Collection<String> names) {
    String typed = bare(word);
    String best = null;
    int least = typed.length() < 5 ? 2 : 3;
    for (String name : names) {
      if (typed.length() > 1 && typed.length() < LONGEST_ECHO) {
        int slips = distance(typed, bare(name));
        slips = bare(name).startsWith(typed) ? Math.min(slips, 1) : slips;
        if (slips < least) {
          best = name;
          least = slips;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  private static String bare(String name) {
    return name.replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
  }

  /** The edits between two words, where swapping neighbours counts as one. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replaced = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
