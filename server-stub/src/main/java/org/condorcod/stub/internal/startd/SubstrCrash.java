package org.condorcod.stub.internal.startd;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.expr.Value;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates as old versions do, which die if {@code substr(text, -n)} gets a text shorter than n.
 * Each call of substr gets a check that reads a special attribute, and reading that one throws. So
 * a call that is never evaluated does no harm, as in a real startd.
 */
final class SubstrCrash {
  private static final String TRIGGER = "StubCrashesInSubstr";
  private static final String CHECK =
      "ifThenElse(isString(%1$s) && isInteger(%2$s) && (%2$s) + size(%1$s) < 0, MY.%3$s, %2$s)";

  /** A string or quoted name, the start of a call of substr, a bracket or a comma. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|(\\bsubstr\\s*\\()|[(){}\\[\\],]",
          Pattern.CASE_INSENSITIVE);

  private SubstrCrash() {}

  /** Like {@link Evaluator#evaluate}, but throws {@link Crash} where an old version would die. */
  static Value evaluate(
      String expression,
      Function<String, @Nullable String> my,
      Function<String, @Nullable String> target) {
    return Evaluator.evaluate(withChecks(expression), checked(my), checked(target));
  }

  private static Function<String, @Nullable String> checked(Function<String, @Nullable String> ad) {
    return name -> {
      if (name.equalsIgnoreCase(TRIGGER)) {
        throw new Crash("terminate called after throwing an instance of 'std::out_of_range'");
      }
      String text = ad.apply(name);
      return text == null ? null : withChecks(text);
    };
  }

  private static String withChecks(String expression) {
    StringBuilder result = new StringBuilder();
    Matcher token = TOKEN.matcher(expression);
    int copied = 0;
    while (token.find()) {
      if (token.group(1) != null) {
        result.append(expression, copied, token.end());
        List<String> arguments = readArguments(expression, token);
        arguments.replaceAll(SubstrCrash::withChecks);
        if (arguments.size() > 1) {
          arguments.set(1, CHECK.formatted(arguments.get(0), arguments.get(1), TRIGGER));
        }
        result.append(String.join(",", arguments));
        copied = token.start();
      }
    }
    return result.append(expression, copied, expression.length()).toString();
  }

  /** Moves from a call's opening bracket to its closing one. The text has been parsed before. */
  private static List<String> readArguments(String expression, Matcher token) {
    List<String> arguments = new ArrayList<>();
    int start = token.end();
    int depth = 1;
    while (depth > 0 && token.find()) {
      char last = expression.charAt(token.end() - 1);
      depth += "({[".indexOf(last) >= 0 ? 1 : ")}]".indexOf(last) >= 0 ? -1 : 0;
      if (depth == 0 || (depth == 1 && last == ',')) {
        arguments.add(expression.substring(start, token.start()));
        start = token.end();
      }
    }
    return arguments;
  }
}
