package org.condorcod.internal.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;

/** The {@code if}, {@code elif}, {@code else} and {@code endif} lines of one file. */
final class Conditionals {
  private static final class Block {
    final String place;
    boolean decided;
    boolean active;
    boolean inElse;

    Block(String place, boolean decided) {
      this.place = place;
      this.decided = decided;
    }
  }

  private final Macros macros;
  private final List<String> warnings;
  private final List<Block> open = new ArrayList<>();

  Conditionals(Macros macros, List<String> warnings) {
    this.macros = macros;
    this.warnings = warnings;
  }

  /** Whether the current block is active. */
  boolean active() {
    return open.isEmpty() || open.get(open.size() - 1).active;
  }

  /** Acts on the statement if it is one of ours, and says whether it was. */
  boolean accept(String statement, String place) {
    String keyword = firstWord(statement);
    String rest = Values.trim(statement.substring(Math.min(keyword.length(), statement.length())));
    switch (keyword) {
      case "if" -> {
        if (open.size() == Limits.CONFIG_MACRO_DEPTH) {
          throw macros.tooMuch("nests conditionals more than " + open.size() + " deep");
        }
        open.add(new Block(place, !active()));
        branch(keyword, rest, place);
      }
      case "elif" -> branch(keyword, rest, place);
      case "else" -> branch(keyword, "true", place).inElse = true;
      case "endif" -> open.remove(innermost(keyword));
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Checks, at the end of the file, that no block is still open. */
  void finish() {
    if (!open.isEmpty()) {
      macros.at(open.get(open.size() - 1).place);
      throw macros.invalid("this 'if' has no 'endif'. Add one.");
    }
  }

  /** Whether the condition holds. One whose macros we cannot expand is false, with a warning. */
  boolean holds(String condition, String place) {
    String text;
    try {
      text = Values.trim(macros.expand(condition));
    } catch (CodException e) {
      // HTCondor has many more built-in settings than we do, and the condition may depend on one.
      if (e.reason() != Reason.INVALID_CONFIG) {
        throw e;
      }
      warnings.add(place + ": the condition is taken as false. " + e.getMessage());
      return false;
    }
    boolean negated = text.startsWith("!");
    String test = negated ? Values.trim(text.substring(1)) : text;
    return negated != (!(test.isEmpty() && condition.contains("$")) && test(test));
  }

  private Block branch(String keyword, String condition, String place) {
    Block block = innermost(keyword);
    if (block.inElse) {
      throw macros.invalid("'" + keyword + "' cannot follow 'else'. Is an 'endif' missing?");
    }
    block.active = !block.decided && holds(condition, place);
    block.decided |= block.active;
    return block;
  }

  private Block innermost(String keyword) {
    if (open.isEmpty()) {
      throw macros.invalid("this '" + keyword + "' has no 'if' in its file. Remove it.");
    }
    return open.get(open.size() - 1);
  }

  private boolean test(String text) {
    if (firstWord(text).equals("defined")) {
      return isDefined(Values.trim(text.substring("defined".length())));
    }
    if (text.regionMatches(true, 0, "version", 0, "version".length())) {
      return compareVersion(Values.trim(text.substring("version".length())));
    }
    Boolean literal = Values.literalTruth(text);
    if (literal == null) {
      throw macros.invalid(
          Values.quote(text)
              + " is not a condition. Write true, false, a number, 'defined NAME' or"
              + " 'version >= 24.0', or put an expression in a setting and test $INT(NAME).");
    }
    return literal;
  }

  private boolean isDefined(String what) {
    if (firstWord(what).equals("use")) {
      return Templates.exists(Values.trim(what.substring("use".length())));
    }
    return Values.literalTruth(what) != null || macros.isDefined(what);
  }

  private boolean compareVersion(String text) {
    int end = 0;
    while (end < text.length() && "!<=>".indexOf(text.charAt(end)) >= 0) {
      end++;
    }
    String operator = text.substring(0, end);
    Version wanted = Version.parse(text.substring(end).replace("v", "").replace("V", ""));
    if (wanted == null) {
      throw macros.invalid("write a version's test as 'if version >= 24.0'.");
    }
    int order = Version.of(macros.value("CONDOR_VERSION")).compareWith(wanted);
    boolean met =
        order == 0
            ? operator.isEmpty() || operator.contains("=")
            : operator.contains(order < 0 ? "<" : ">");
    return met != operator.startsWith("!");
  }

  private static String firstWord(String text) {
    int end = 0;
    while (end < text.length() && !Values.isSpace(text.charAt(end))) {
      end++;
    }
    return text.substring(0, end).toLowerCase(Locale.ROOT);
  }
}
