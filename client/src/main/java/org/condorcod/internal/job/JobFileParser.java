package org.condorcod.internal.job;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Parses a job's ad, and knows the other kinds of file that people give in place of one. */
public final class JobFileParser {
  private JobFileParser() {}

  public static ClassAd parse(String text, String source) {
    ClassAd ad;
    try {
      ad = ClassAd.parse(text, source);
    } catch (CodException unparsable) {
      refuseOtherKinds(text, source);
      throw unparsable;
    }
    if (!ad.has("Cmd")) {
      refuseOtherKinds(text, source);
    }
    if (ad.names().isEmpty()) {
      throw new CodException(
          Reason.INVALID_AD,
          source + " has no attributes. A job ad needs a line such as Cmd = \"/bin/sleep\".");
    }
    return ad;
  }

  private static void refuseOtherKinds(String text, String source) {
    Matcher submit =
        Pattern.compile("(?i)\\h*+(?:(queue)(?:\\h++[^=].*+)?|executable\\h*+=.*+)").matcher("");
    boolean hasCmd = Pattern.compile("(?im)^\\h*+Cmd\\h*+=").matcher(text).find();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (submit.reset(lines.get(i).strip()).matches() && (submit.group(1) != null || !hasCmd)) {
        throw new CodException(
            Reason.INVALID_AD,
            source
                + " is a submit file (see its line "
                + (i + 1)
                + "), and COD takes a job ad. Write Cmd = \"...\" for executable, and likewise"
                + " Arguments, Iwd, In, Out and Err; or convert it with condor_submit -dry-run.");
      }
    }
    String start = text.stripLeading().toLowerCase(Locale.ROOT);
    boolean json = Pattern.compile("(?:\\[\\s*+)?\\{\\s*+\"").matcher(start).lookingAt();
    if (json || start.startsWith("<?xml") || start.startsWith("{\\rtf")) {
      throw new CodException(
          Reason.INVALID_AD,
          source
              + " is "
              + (json ? "JSON" : start.startsWith("<") ? "XML" : "rich text")
              + ", and COD takes a job ad. Save it as plain text, one Name = value a line.");
    }
  }
}
