package org.condorcod.id;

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
  private @Nullable ClaimId found;
  private int foundLine;

  private IdFile(String source) {
    this.source = source;
  }

  static ClaimId find(String text, String source) {
    var file = new IdFile(source);
    List<String> lines = text.lines().map(IdFile::content).toList();
    long filled = lines.stream().filter(line -> !line.isEmpty()).count();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (file.found != null && file.foundLine == i && isPieceOfKey(line)) {
        throw file.error(i + 1, "The claim id is broken across lines. Join them into one.");
      }
      file.scan(line, i + 1, filled == 1);
      if (file.found == null && !line.isEmpty() && (filled == 1 || assignsClaimId(line))) {
        file.take(line, i + 1); // damaged: either restored, or explained
      }
    }
    if (file.found == null) {
      throw new CodException(
          Reason.INVALID_ID,
          source
              + (filled == 0 ? " is empty." : " holds no claim id.")
              + " Give a file with the id alone, or the one that 'request -classad' wrote.");
    }
    return file.found;
  }

  private static String content(String line) {
    String plain = Pasted.unescape(line).strip();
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

  private void scan(String line, int number, boolean alone) {
    int open = -1;
    for (int i = 0; i < line.length(); i++) {
      if (line.charAt(i) == '<') {
        open = i;
      } else if (open >= 0 && line.startsWith(">#", i)) {
        int end = endOfId(line, i + 1);
        if (isWanted(line, open, end, alone)) {
          char before = open == 0 ? ' ' : line.charAt(open - 1);
          if ((before == '"' || before == '\'') && line.indexOf(before, end) != end) {
            throw error(number, "The claim id is cut short or damaged. Save or copy it again.");
          }
          take(line.substring(open, end), number);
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
  private static boolean isWanted(String line, int open, int end, boolean alone) {
    int sign = skipGap(line, open);
    boolean labelled = sign > 0 && "=:".indexOf(line.charAt(sign - 1)) >= 0;
    if (!labelled) {
      return sign == 0;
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
    return wholeLine && (alone || !label.endsWith("claimid"));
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
