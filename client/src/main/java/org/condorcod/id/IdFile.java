package org.condorcod.id;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * Finds the claim ids in a file: on a line of their own, as the value of {@code ClaimId} or {@code
 * id}, or in a line of a log. This serves both ClassAd syntaxes, JSON, a script and the CLI's
 * output, and the rest of the file need not be well formed.
 */
final class IdFile implements Consumer<String> {
  private static final String GAP = " \t\u00a0\"'`(";

  private record Found(ClaimId id, int line) {}

  private final String source;
  private final Map<ClaimId, Found> byPublicForm = new LinkedHashMap<>();
  private int lines;
  private int lastIdLine = -1;
  private boolean json;
  private boolean isLog;

  /** The first line with content waits here, because a file of one line is read less strictly. */
  private @Nullable String firstLine;

  private int firstLineNumber;
  private boolean oneLine;

  private IdFile(String source) {
    this.source = source;
  }

  /**
   * The ids in the order of the file, one for each claim, and at least one.
   *
   * @param several whether the file may name more than one claim
   */
  static List<ClaimId> read(InputStream in, String source, boolean several) {
    var file = new IdFile(source);
    TextFile.readLines(in, source, Limits.ID_FILE_BYTES, file);
    file.oneLine = true;
    file.searchFirstLine();
    List<Found> found = new ArrayList<>(file.byPublicForm.values());
    if (found.isEmpty()) {
      throw new CodException(
              Reason.INVALID_ID,
              source
                  + (file.firstLineNumber == 0 ? " is empty." : " holds no claim id.")
                  + " Give a file that holds the id alone, or the startd's reply to the request.")
          .withDetail(Detail.NO_ID);
    }
    // A log also names other people's claims, so it is never taken as a list.
    if (found.size() > 1 && (!several || file.isLog)) {
      throw file.different(found.get(0).line(), found.get(1).line());
    }
    List<ClaimId> ids = new ArrayList<>();
    for (Found each : found) {
      ids.add(each.id());
    }
    return List.copyOf(ids);
  }

  @Override
  public void accept(String text) {
    lines++;
    String line = PastedText.unescape(text).strip();
    if (line.isEmpty() || line.startsWith("#") || line.startsWith("//")) {
      return;
    }
    if (firstLineNumber == 0) {
      firstLine = line;
      firstLineNumber = lines;
      json = line.startsWith("{");
    } else {
      searchFirstLine();
      search(line, lines);
    }
  }

  private void searchFirstLine() {
    if (firstLine != null) {
      search(firstLine, firstLineNumber);
      firstLine = null;
    }
  }

  private void search(String line, int number) {
    if (lastIdLine == number - 1 && isPieceOfKey(line)) {
      throw error(number, "The claim id is broken across lines. Join them into one.");
    }
    if (!json && isLogLine(line)) {
      for (String id : IdsInText.find(line)) {
        isLog = true;
        take(id, number);
      }
      return;
    }
    scan(line, number);
    if (lastIdLine != number && !json && (oneLine || assignsClaimId(line) || beginsLikeId(line))) {
      take(line, number); // It is damaged. This either restores it or says what is wrong.
    }
  }

  /** Whether a time of day, such as 09:52:19, comes before the first address. */
  private static boolean isLogLine(String line) {
    int open = line.indexOf('<');
    for (int i = 0; i + 8 < open; i++) {
      if (line.charAt(i + 2) == ':'
          && line.charAt(i + 5) == ':'
          && Ascii.isMadeOf(line.substring(i, i + 8), "0123456789:")) {
        return line.lastIndexOf('"', i) < 0; // and not inside a string of an ad
      }
    }
    return false;
  }

  private static boolean beginsLikeId(String line) {
    boolean bracket = line.startsWith("<");
    int host = bracket ? 1 : 0;
    return line.length() > host
        && "0123456789".indexOf(line.charAt(host)) >= 0
        && line.indexOf(' ') < 0
        && (bracket ? !line.endsWith(">") : line.contains("#"));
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
      } else if (GAP.indexOf(c) >= 0 || ";,]})".indexOf(c) >= 0) {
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
      throw new CodException(e.reason(), source + ", line " + number + ": " + e.getMessage(), e);
    }
    lastIdLine = number;
    Found earlier = byPublicForm.get(id.publicForm());
    if (earlier == null || (earlier.id().isPublic() && !id.isPublic())) {
      byPublicForm.put(id.publicForm(), new Found(id, number));
    } else if (!id.isPublic() && !id.equals(earlier.id())) {
      throw different(earlier.line(), number);
    }
    if (byPublicForm.size() > Limits.CLAIMS_AT_ONCE) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          source
              + " is over the limit of "
              + Limits.CLAIMS_AT_ONCE
              + " claim ids. Split the file.");
    }
  }

  private CodException different(int line, int otherLine) {
    return new CodException(
        Reason.INVALID_ID,
        source
            + " holds different claim ids, on "
            + (line == otherLine ? "line " : "lines " + line + " and ")
            + otherLine
            + ". Keep only the one that you mean.");
  }

  private CodException error(int number, String message) {
    return new CodException(Reason.INVALID_ID, source + ", line " + number + ": " + message);
  }
}
