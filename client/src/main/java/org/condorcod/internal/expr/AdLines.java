package org.condorcod.internal.expr;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/**
 * Parses an ad that has one attribute on each line. It skips the banners that HTCondor's tools
 * print, and refuses the ads of several jobs, which would otherwise merge into one.
 */
final class AdLines {
  /** A job has one of each. So if one comes again after a gap, a second job has begun. */
  private static final List<String> ONE_PER_JOB = List.of("cmd", "procid", "jobkeyword");

  private static final List<String> BANNERS =
      List.of("Dry-Run job(s)", "Submitting job(s)", "** Proc ", "*** ", "-- Schedd: ");

  private AdLines() {}

  static void parse(String text, String source, Parser.Sink sink) {
    Map<String, Integer> seenOnLine = new HashMap<>();
    int lastGap = 0;
    for (int start = 0, number = 1; start < text.length(); number++) {
      int end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      String line = withoutTrailingSpace(text, start, end);
      start = end + 1;
      if (line.isEmpty() || isBanner(line)) {
        lastGap = number;
        continue;
      }
      Node.Attribute attribute = Parser.line(new Source(line, source, number, false));
      if (attribute == null) {
        continue;
      }
      String key = Names.key(attribute.name());
      Integer earlier = ONE_PER_JOB.contains(key) ? seenOnLine.put(key, number) : null;
      if (earlier != null && earlier < lastGap) {
        throw new CodException(
            Reason.INVALID_AD,
            source
                + " holds more than one job ad: "
                + attribute.name()
                + " is on line "
                + earlier
                + ", and again on line "
                + number
                + ". "
                + Parser.KEEP_ONE_AD);
      }
      sink.accept(attribute.name(), attribute.value());
    }
  }

  private static String withoutTrailingSpace(String text, int start, int end) {
    int last = end;
    while (last > start && Lexer.isSpace(text.charAt(last - 1))) {
      last--;
    }
    return text.substring(start, last);
  }

  /** From condor_submit, condor_q -global, or a history file. None can be an attribute. */
  private static boolean isBanner(String line) {
    String text = line.stripLeading();
    for (String banner : BANNERS) {
      if (text.startsWith(banner)) {
        return true;
      }
    }
    return text.equals(".")
        || (!text.isEmpty()
            && Names.isDigit(text.charAt(0))
            && (text.contains(" job(s) dry-run to ") || text.contains(" job(s) submitted to ")));
  }
}
