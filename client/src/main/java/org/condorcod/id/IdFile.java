package org.condorcod.id;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Finds the one claim id in a text: on a line of its own, or as the value of {@code ClaimId} or
 * {@code id}. Looking for those alone serves both ClassAd syntaxes, JSON, a script and the CLI's
 * output, and the rest of the text need not be well formed.
 */
final class IdFile {
  private static final String GAP = " \t\u00a0\"'`";

  private final String source;
  private final boolean oneLine;
  private final boolean json;
  private @Nullable ClaimId found;
  private int foundLine;

  private IdFile(String source, List<String> firstLines) {
    this.source = source;
    this.oneLine = firstLines.size() == 1;
    this.json = firstLines.get(0).startsWith("{");
  }

  static ClaimId find(String text, String source) {
    List<String> filled = new ArrayList<>();
    for (int from = 0; from < text.length() && filled.size() < 2; from = nextLine(text, from)) {
      String line = content(text, from);
      if (!line.isEmpty()) {
        filled.add(line);
      }
    }
    ClaimId id = filled.isEmpty() ? null : new IdFile(source, filled).search(text);
    if (id == null) {
      throw new CodException(
          Reason.INVALID_ID,
          source
              + (filled.isEmpty() ? " is empty." : " holds no claim id.")
              + " Give a file with the id alone, or the one that 'request -classad' wrote.");
    }
    return id;
  }

  private @Nullable ClaimId search(String text) {
    for (int from = 0, number = 1; from < text.length(); from = nextLine(text, from), number++) {
      String line = content(text, from);
      if (found != null && foundLine == number - 1 && isPieceOfKey(line)) {
        throw error(number, "The claim id is broken across lines. Join them into one.");
      }
      scan(line, number);
      if (found == null && !json && !line.isEmpty() && (oneLine || assignsClaimId(line))) {
        take(line, number); // damaged: either restored, or explained
      }
    }
    return found;
  }

  private static int nextLine(String text, int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end + 1;
  }

  /** The line that begins there, cleaned; empty if it is a comment. */
  private static String content(String text, int from) {
    String plain = PastedText.unescape(text.substring(from, nextLine(text, from))).strip();
    return plain.startsWith("#") || plain.startsWith("//") ? "" : plain;
  }

  private static boolean isPieceOfKey(String line) {
    return !line.isEmpty() && Ascii.isMadeOf(line, "0123456789abcdef\"'");
  }

  private static boolean assignsClaimId(String line) {
    int equals = line.indexOf('=');
    int quote = line.indexOf('"');
    return equals > 0
        && quote > equals
        && line.substring(0, equals).strip().equalsIgnoreCase("ClaimId")
        && line.indexOf('<') > quote;
  }

  private void scan(String line, int number) {
    int start = 0;
    int open = -1;
    for (int i = 0; i < line.length(); i++) {
      if (line.charAt(i) == '<') {
        open = i;
      } else if (open >= 0 && line.startsWith(">#", i)) {
        int end = endOfId(line, i + 1);
        if (isWanted(line, start, open, end)) {
          char before = open == 0 ? ' ' : line.charAt(open - 1);
          if ((before == '"' || before == '\'') && line.indexOf(before, end) != end) {
            throw error(number, "The claim id is cut short or damaged. Save or copy it again.");
          }
          take(line.substring(open, end), number);
          start = end + 1;
        }
        open = -1;
        i = end - 1;
      }
    }
  }

  private static int endOfId(String line, int from) {
    boolean inInfo = false;
    for (int i = from; i < line.length(); i++) {
      char c = line.charAt(i);
      if (inInfo) {
        inInfo = c != ']';
      } else if (c == '[') {
        inInfo = true;
      } else if (GAP.indexOf(c) >= 0 || ";,]}".indexOf(c) >= 0) {
        return i;
      }
    }
    return line.length();
  }

  /** A slot's ad also holds its other claims, as {@code COD3_ClaimId} or {@code PublicClaimId}. */
  private boolean isWanted(String line, int start, int open, int end) {
    int sign = skipGap(line, open);
    boolean labelled = sign > 0 && "=:".indexOf(line.charAt(sign - 1)) >= 0;
    if (!labelled) {
      return !json && sign <= start; // first on its line, or straight after another
    }
    int to = skipGap(line, sign - 1);
    int from = to;
    while (from > 0 && Character.isJavaIdentifierPart(line.charAt(from - 1))) {
      from--;
    }
    String label = line.substring(from, to).toLowerCase(Locale.ROOT);
    if (label.equals("claimid") || label.equals("id")) {
      return true;
    }
    boolean wholeLine =
        line.length() - end <= 2 && Ascii.isWord(line.substring(0, sign), "_$=:" + GAP);
    return wholeLine && !json && (oneLine || !label.endsWith("claimid"));
  }

  /** Goes back from {@code to} over spaces and quotes. */
  private static int skipGap(String line, int to) {
    int from = to;
    while (from > 0 && GAP.indexOf(line.charAt(from - 1)) >= 0) {
      from--;
    }
    return from;
  }

  private void take(String text, int number) {
    ClaimId id;
    try {
      id = ClaimId.parse(text);
    } catch (CodException e) {
      throw new CodException(e.reason(), source + ", line " + number + ": " + e.getMessage());
    }
    if (found == null || found.equals(id.publicForm())) {
      found = id;
      foundLine = number;
    } else if (!id.equals(found) && !id.equals(found.publicForm())) {
      throw new CodException(
          Reason.INVALID_ID,
          source
              + " holds different claim ids, on "
              + (foundLine == number ? "line " : "lines " + foundLine + " and ")
              + number
              + ". Keep only the one that you mean.");
    }
  }

  private CodException error(int number, String message) {
    return new CodException(Reason.INVALID_ID, source + ", line " + number + ": " + message);
  }
}
