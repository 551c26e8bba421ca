package org.condorcod.internal.expr;

import static org.condorcod.internal.expr.Value.Absent.ERROR;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.MeteredText;

/**
 * The function {@code regexp}, on the JDK's matcher. That matcher backtracks, so we count each read
 * of the subject. The pattern gets a probe, which forces such a read, wherever it could otherwise
 * branch without one.
 */
final class Regexp {
  /** With transparent bounds, a lookahead asks the subject for its length. */
  private static final String PROBE = "(?=)";

  /** A character class, quoted text, an escape, a group's start or an anchor. */
  private static final Pattern PART =
      Pattern.compile(
          "(?s)\\[\\^?+]?+(?:\\[:\\w++:]|\\\\.|[^]])*+]|\\\\Q.*?(?:\\\\E|\\z)|\\\\.|[(^$]");

  /** Huge counts, stacked quantifiers and free spacing, whose work the probes cannot count. */
  private static final Pattern UNBOUNDED =
      Pattern.compile("\\{(?:\\d*+,)?\\d{4}|[*+?}]\\{\\d|\\(\\?[a-zA-Z]*x");

  private static final Pattern IN_CLASS = Pattern.compile("(?s)\\[:(\\w)(\\w*+):]|\\\\.|[\\[&]");

  private Regexp() {}

  static Value find(String pattern, String subject, String options, Budget budget) {
    if (pattern.length() > Limits.REGEXP_LENGTH
        || UNBOUNDED.matcher(PART.matcher(pattern).replaceAll(Regexp::outline)).find()) {
      return ERROR;
    }
    budget.spend((long) MeteredText.PROBE_COST * pattern.length());
    String letters = Names.key(options);
    int flags =
        Pattern.UNIX_LINES
            | (letters.contains("i") ? Pattern.CASE_INSENSITIVE : 0)
            | (letters.contains("m") ? Pattern.MULTILINE : 0)
            | (letters.contains("s") ? Pattern.DOTALL : 0);
    try {
      Pattern probed = Pattern.compile(PART.matcher(pattern).replaceAll(Regexp::probed), flags);
      Matcher matcher =
          probed.matcher(new MeteredText(subject, budget::spend)).useTransparentBounds(true);
      return new Value.Bool(letters.contains("f") ? matcher.matches() : matcher.find());
    } catch (PatternSyntaxException | StackOverflowError e) {
      // The matcher recurses for each repetition of a group, and has no limit of its own.
      return ERROR;
    }
  }

  private static String outline(MatchResult part) {
    return part.group().equals("(") ? "(" : "_";
  }

  private static String probed(MatchResult part) {
    String text = part.group();
    if (text.startsWith("[")) {
      return Matcher.quoteReplacement(
          "[" + IN_CLASS.matcher(text.substring(1)).replaceAll(Regexp::inJavaClass));
    }
    return PROBE + Matcher.quoteReplacement(text);
  }

  /** Java spells the POSIX classes its own way, and gives [ and & a meaning inside a class. */
  private static String inJavaClass(MatchResult part) {
    if (part.group(1) != null) {
      String name = Character.toUpperCase(part.group(1).charAt(0)) + part.group(2);
      return "\\\\p{" + name.replace("Xdigit", "XDigit") + "}";
    }
    return Matcher.quoteReplacement(
        part.group().length() == 1 ? "\\" + part.group() : part.group());
  }
}
