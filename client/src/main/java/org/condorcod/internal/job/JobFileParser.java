package org.condorcod.internal.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Parses a job file, and names the other kinds of file that people give by mistake. */
public final class JobFileParser {
  private static final String USE_LONG = "With condor_q or condor_history, use -long instead.";

  private JobFileParser() {}

  /** The ad in the text. Messages call the text {@code source}. */
  public static ClassAd parse(String text, String source) {
    ClassAd ad;
    try {
      ad = ClassAd.parse(text, source);
    } catch (CodException unparsable) {
      refuseSubmitFile(text, source);
      refuseOtherFormats(text, source);
      throw unparsable.reason() == Reason.INVALID_AD && mayBeAutoformat(text)
          ? invalid(unparsable.getMessage() + "\nIs this the output of -af? " + USE_LONG)
          : unparsable;
    }
    if (!ad.has("Cmd")) {
      refuseSubmitFile(text, source);
    }
    if (ad.names().isEmpty()) {
      throw invalid(
          source + " has no attributes. A job ad needs a line such as Cmd = \"/bin/sleep\".");
    }
    return ad;
  }

  /** Warnings about what is legal in the text, which gave that ad, but is probably a mistake. */
  public static List<String> warnings(String text, ClassAd ad, String source) {
    List<String> warnings = new ArrayList<>();
    if (repeatsCmd(text)) {
      warnings.add(
          source
              + " sets Cmd more than once, and the last value is used. If it holds several jobs,"
              + " their attributes are mixed.");
    }
    for (String name : List.of("Arguments", "Args", "Environment")) {
      String value = ad.string(name).orElse("");
      if (value.contains("\u00a0") || value.contains("\u2018")) {
        warnings.add(
            name
                + " in "
                + source
                + " has a non-breaking space or a typographic quote. It is passed on as text, and"
                + " does not separate or quote words.");
      }
    }
    return warnings;
  }

  /** Two job files that were joined with no empty line between them look like one. */
  private static boolean repeatsCmd(String text) {
    int count = 0;
    for (String line : text.split("\n", -1)) {
      String start = line.stripLeading();
      if (start.regionMatches(true, 0, "Cmd", 0, 3)
          && start.substring(3).stripLeading().startsWith("=")) {
        count++;
      }
    }
    return count > 1;
  }

  private static void refuseSubmitFile(String text, String source) {
    Matcher submit =
        Pattern.compile("(?i)\\h*+(?:(queue)(?:\\h++[^=].*+)?|executable\\h*+=.*+)").matcher("");
    boolean hasCmd = Pattern.compile("(?im)^\\h*+Cmd\\h*+=").matcher(text).find();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (submit.reset(lines.get(i).strip()).matches() && (submit.group(1) != null || !hasCmd)) {
        throw invalid(
            source
                + " is a submit file (see its line "
                + (i + 1)
                + "), and COD takes a job ad. Write Cmd = \"...\" for executable, and likewise"
                + " Arguments, Iwd, In, Out and Err; or convert it with condor_submit -dry-run.");
      }
    }
  }

  private static void refuseOtherFormats(String text, String source) {
    String start = text.stripLeading().toLowerCase(Locale.ROOT);
    String format;
    String advice = USE_LONG;
    if (Pattern.compile("(?:\\[\\s*+)?\\{\\s*+\"").matcher(start).lookingAt()) {
      format = "JSON";
    } else if (start.startsWith("<?xml") || start.startsWith("<classads>")) {
      format = "XML";
    } else if (start.startsWith("{\\rtf")) {
      format = "rich text";
      advice = "Save it as plain text.";
    } else if (text.contains("\033[")) {
      format = "terminal output with colour codes";
      advice = "Save it again without colours.";
    } else if (Pattern.compile("(?m)^\\h*+(?:ID|OWNER)\\h++(?:OWNER|BATCH_NAME)\\h")
        .matcher(text)
        .find()) {
      format = "a table of jobs";
    } else {
      return;
    }
    throw invalid(
        source
            + " is "
            + format
            + ", and COD takes a job ad, with one Name = value on each line. "
            + advice);
  }

  /** The option -af prints bare values, or labels with unquoted values, or all on one line. */
  private static boolean mayBeAutoformat(String text) {
    return !Pattern.compile("(?m)^\\h*+[\\[{]|^\\h*+\\w++\\h*+=").matcher(text).find()
        || Pattern.compile("(?m)^Cmd = (?:/|\"[^\"\\n]*+\"[, \\t]++\\w++ = )").matcher(text).find();
  }

  private static CodException invalid(String message) {
    return new CodException(Reason.INVALID_AD, message);
  }
}
