package org.condorcod.internal.config;

import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code $FUNCTION(…)} macros. Most take a setting's name, or a literal in its place. */
final class MacroFunctions {
  private final Macros macros;

  MacroFunctions(Macros macros) {
    this.macros = macros;
  }

  /** The function's result; null if HTCondor has no such function, and so leaves the text alone. */
  @Nullable String call(String function, String body) {
    List<String> args = Values.split(body, ',');
    String format = args.size() > 1 ? body.substring(body.indexOf(',') + 1) : null;
    return switch (function) {
      case "ENV" -> variable(macros.expand(body));
      case "INT" -> format(format, number(args.get(0)).longValue());
      case "REAL" -> real(format, number(args.get(0)).doubleValue());
      case "STRING" -> format(format, Values.string(argument(args.get(0))));
      case "EVAL" -> Values.evaluated(argument(body));
      case "SUBSTR" -> substring(args);
      case "CHOICE" -> choice(args);
      case "RANDOM_CHOICE" -> randomChoice(args);
      case "RANDOM_INTEGER" -> randomInteger(args);
      case "BASENAME" -> PathParts.select("nx", macros.value(body));
      case "DIRNAME" -> PathParts.select("p", macros.value(body));
      default ->
          PathParts.isFunction(function)
              ? PathParts.select(function.substring(1), macros.value(body))
              : null;
    };
  }

  private String variable(String body) {
    int colon = body.indexOf(':');
    String value = macros.environment(colon < 0 ? body : body.substring(0, colon));
    if (value != null) {
      return macros.expand(value);
    }
    return colon < 0 ? "UNDEFINED" : body.substring(colon + 1);
  }

  private String argument(String text) {
    return Macros.isName(text) && macros.isDefined(text) ? macros.value(text) : macros.expand(text);
  }

  private Number number(String arg) {
    String text = argument(arg);
    Number number = Values.number(text);
    if (number == null) {
      throw macros.invalid("a macro function needs a number, not " + Values.quote(text) + ".");
    }
    return number;
  }

  /** A negative start counts from the end; a negative length leaves that many off the end. */
  private String substring(List<String> args) {
    if (args.size() < 2) {
      throw macros.invalid("write $SUBSTR(NAME, start) or $SUBSTR(NAME, start, length).");
    }
    String text = macros.value(args.get(0));
    String rest = text.substring(position(number(args.get(1)).longValue(), text));
    return args.size() == 2
        ? rest
        : rest.substring(0, position(number(args.get(2)).longValue(), rest));
  }

  private static int position(long index, String text) {
    return (int) Math.max(0, Math.min(text.length(), index < 0 ? text.length() + index : index));
  }

  private String choice(List<String> args) {
    long index = number(args.get(0)).longValue();
    List<String> items =
        args.size() == 2
            ? Values.split(macros.value(args.get(1)), ',')
            : args.subList(1, args.size());
    if (index < 0 || index >= items.size()) {
      throw macros.invalid("$CHOICE has no item " + index + ". It counts from 0.");
    }
    return macros.expand(items.get((int) index));
  }

  private String randomChoice(List<String> args) {
    List<String> items = args.size() == 1 ? Values.words(argument(args.get(0))) : args;
    if (items.isEmpty()) {
      throw macros.invalid("give $RANDOM_CHOICE a list to choose from.");
    }
    return macros.expand(items.get(ThreadLocalRandom.current().nextInt(items.size())));
  }

  private String randomInteger(List<String> args) {
    if (args.size() >= 2) {
      long min = number(args.get(0)).longValue();
      long span = number(args.get(1)).longValue() - min;
      long step = args.size() > 2 ? number(args.get(2)).longValue() : 1;
      if (span >= 0 && span < Long.MAX_VALUE && step > 0) {
        return Long.toString(min + step * ThreadLocalRandom.current().nextLong(span / step + 1));
      }
    }
    throw macros.invalid("write $RANDOM_INTEGER(min, max) or $RANDOM_INTEGER(min, max, step).");
  }

  private String real(@Nullable String format, double value) {
    if (format == null) {
      return Values.plain(value);
    }
    String text = format(format, value);
    return text.contains(".") ? text : text + ".0";
  }

  /** Formats as C does. Java knows neither its size prefixes nor {@code %i} and {@code %u}. */
  private String format(@Nullable String format, Object value) {
    if (format == null) {
      return value.toString();
    }
    Matcher c =
        Pattern.compile(
                "([^%]*+%[-+ #0]{0,5}\\d{0,3}(?:\\.\\d{1,3})?)l{0,2}([diuxXofeEgGs])([^%]*+)")
            .matcher(format);
    String problem = Values.quote(format) + " is not a format for this value. Correct it.";
    if (!c.matches()) {
      throw macros.invalid(problem);
    }
    try {
      String conversion = "iu".contains(c.group(2)) ? "d" : c.group(2);
      return String.format(Locale.ROOT, c.group(1) + conversion + c.group(3), value);
    } catch (IllegalFormatException e) {
      throw macros.invalid(problem);
    }
  }
}
