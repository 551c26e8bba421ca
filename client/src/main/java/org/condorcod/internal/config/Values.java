package org.condorcod.internal.config;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.expr.Printer;
import org.condorcod.internal.expr.Value;
import org.jspecify.annotations.Nullable;

/** Reads a setting's text as a list, a truth value, a number or an expression. */
final class Values {
  private static final int QUOTED_CHARS = 80;
  private static final int LONG_DIGITS = 18;

  private Values() {}

  /** White space, including no-break spaces pasted from a web page. */
  static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }

  static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (end > start && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  /** The items that commas or white space separate. */
  static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      if (i == text.length() || text.charAt(i) == ',' || isSpace(text.charAt(i))) {
        if (i > start) {
          words.add(text.substring(start, i));
        }
        start = i + 1;
      }
    }
    return List.copyOf(words);
  }

  /** The trimmed fields, empty ones too; there is always one. */
  static List<String> split(String text, char separator) {
    List<String> fields = new ArrayList<>();
    for (int start = 0; start <= text.length(); ) {
      int end = text.indexOf(separator, start);
      end = end < 0 ? text.length() : end;
      fields.add(trim(text.substring(start, end)));
      start = end + 1;
    }
    return fields;
  }

  /** The text in quotes, cut to a length that suits a message. */
  static String quote(String text) {
    return "'"
        + (text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text)
        + "'";
  }

  /** The meaning of a word for true or false, or of a number; null for anything else. */
  static @Nullable Boolean literalTruth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "t", "1" -> true;
      case "false", "no", "f", "0" -> false;
      default -> {
        try {
          yield Double.parseDouble(text) != 0;
        } catch (NumberFormatException e) {
          yield null;
        }
      }
    };
  }

  /** Like {@link #literalTruth}, but it also evaluates an expression. */
  static @Nullable Boolean truth(String text) {
    Boolean literal = literalTruth(text);
    if (literal != null) {
      return literal;
    }
    Number number = number(text);
    return number == null ? null : number.doubleValue() != 0;
  }

  /** The value of a numeric or boolean expression; null for anything else. */
  static @Nullable Number number(String text) {
    if (isDigits(text)) {
      return Long.parseLong(text);
    }
    Value value = evaluate(text);
    if (value instanceof Value.Real real) {
      return real.value();
    }
    if (value instanceof Value.Int integer) {
      return integer.value();
    }
    return value instanceof Value.Bool bool ? (bool.value() ? 1L : 0L) : null;
  }

  /** The string that the text evaluates to; the text itself if it is no such expression. */
  static String string(String text) {
    return evaluate(text) instanceof Value.Text string ? string.value() : text;
  }

  /** What the text evaluates to, a string without quotes; the text itself if it has no value. */
  static String evaluated(String text) {
    Value value = evaluate(text);
    if (value instanceof Value.Text string) {
      return string.value();
    }
    return value == Value.Absent.ERROR ? text : Printer.print(value);
  }

  /** The number to 16 digits, with no trailing zeros. */
  static String plain(double value) {
    return Double.isFinite(value)
        ? new BigDecimal(value, MathContext.DECIMAL64).stripTrailingZeros().toPlainString()
        : Double.toString(value);
  }

  private static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty() && text.length() <= LONG_DIGITS;
  }

  private static Value evaluate(String text) {
    return Evaluator.evaluate(text, name -> null, name -> null);
  }
}
