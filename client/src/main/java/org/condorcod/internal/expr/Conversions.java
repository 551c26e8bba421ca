package org.condorcod.internal.expr;

import static org.condorcod.internal.expr.Value.Absent.ERROR;
import static org.condorcod.internal.expr.Value.Absent.UNDEFINED;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.condorcod.internal.expr.Value.Bool;
import org.condorcod.internal.expr.Value.Int;
import org.condorcod.internal.expr.Value.Real;
import org.condorcod.internal.expr.Value.Text;

/** The functions {@code int}, {@code real}, {@code bool} and {@code string} (classad/value.cpp). */
final class Conversions {
  /** As with C's strtod, whatever follows the number is ignored. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)\\s*+([-+]?+(?:inf|nan|(?:\\d++\\.?+\\d*+|\\.\\d++)(?:e[-+]?+\\d++)?+))");

  private Conversions() {}

  static Value integer(Value value) {
    Value number = value instanceof Text ? real(value) : value;
    return Operations.isNumber(number) ? new Int(toLong(number)) : absent(number);
  }

  static Value real(Value value) {
    if (value instanceof Text text) {
      Matcher number = NUMBER.matcher(text.value());
      if (!number.lookingAt()) {
        return ERROR;
      }
      String spelling = Names.key(number.group(1));
      return new Real(
          Double.parseDouble(spelling.replace("inf", "Infinity").replace("nan", "NaN")));
    }
    return Operations.isNumber(value) ? new Real(toDouble(value)) : absent(value);
  }

  static Value bool(Value value) {
    if (value instanceof Text text) {
      String word = Names.key(text.value());
      return word.equals("true") || word.equals("false")
          ? new Bool(word.equals("true"))
          : UNDEFINED;
    }
    return Operations.truth(value);
  }

  /** Lists and ads, which HTCondor would write as text, are not converted. */
  static Value text(Value value) {
    if (value instanceof Real real && Double.isFinite(real.value()) && real.value() != 0) {
      return new Text(String.format(Locale.ROOT, "%.15E", new BigDecimal(real.value())));
    } else if (Operations.isNumber(value)) {
      return new Text(Printer.print(value));
    }
    return value instanceof Text ? value : absent(value);
  }

  static long toLong(Value number) {
    if (number instanceof Real real) {
      return (long) real.value();
    }
    return number instanceof Int integer ? integer.value() : number.isTrue() ? 1 : 0;
  }

  static double toDouble(Value number) {
    return number instanceof Real real ? real.value() : (double) toLong(number);
  }

  static Value absent(Value value) {
    return value == UNDEFINED ? UNDEFINED : ERROR;
  }
}
