package org.condorcod.internal.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.internal.expr.Value.Absent.ERROR;

import java.time.Instant;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluatorTest {
  private static final ClassAd MY = ClassAd.parse(ExpressionGenerator.MY);
  private static final ClassAd TARGET = ClassAd.parse(ExpressionGenerator.TARGET);

  static Value evaluate(String expression) {
    return Evaluator.evaluate(expression, scope(MY), scope(TARGET));
  }

  private static Function<String, String> scope(ClassAd ad) {
    return name -> ad.expr(name).map(Expr::toString).orElse(null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      textBlock =
          """
          1 + 2 * 3 - 4 / 2                       -> 5
          10 - 3 - 2                              -> 5
          true || false && false                  -> true
          Missing || true                         -> true
          Missing && false                        -> false
          Missing && true                         -> undefined
          error || true                           -> error
          false && error                          -> false
          Missing =?= undefined                   -> true
          Missing ?: 3                            -> 3
          "TITLE" == "title"                      -> true
          "TITLE" =?= "title"                     -> false
          "1" == 1                                -> error
          1 / 0                                   -> error
          Both                                    -> 1
          TARGET.Both                             -> 7
          TARGET["Both"]                          -> 7
          MY.Memory                               -> undefined
          Want                                    -> 1024
          Mine                                    -> 8
          Gpu.Twice                               -> 6
          Sizes[2]                                -> 2
          sum({[a = 1], [a = 2]}.a)               -> 3
          [a = b; b = a].a                        -> error
          size("né")                              -> 3
          toUpper("ié")                           -> "Ié"
          regexp("^SLOT\\d+@", Name, "i")         -> true
          regexp("[][&]{2}$", "a[&")              -> true
          regexp("(?<=a)\\+{2}(b)\\1", "a++bb")   -> true
          regexp("(", "a")                        -> error
          noSuchFunction(1)                       -> error
          1 +                                     -> error
          """)
  void followsTheRules(String expression, String value) {
    assertThat(Printer.print(evaluate(expression))).isEqualTo(value);
  }

  @Test
  void knowsTheTime() {
    long before = Instant.now().getEpochSecond();
    assertThat(evaluate("time() >= " + before + " && CurrentTime >= " + before).isTrue()).isTrue();
  }

  @Test
  void takesTheLongestChainOfOperators() {
    String sum = "1" + "+1".repeat(Limits.EXPRESSION_OPERANDS - 1);
    assertThat(evaluate(sum)).isEqualTo(new Value.Int(Limits.EXPRESSION_OPERANDS));
  }

  @Test
  void worksEachAttributeOutOnce() {
    assertThat(firstOf(n -> n == 60 ? "1" : "next + next")).isEqualTo(new Value.Int(1L << 60));
  }

  @ParameterizedTest
  @ValueSource(strings = {"next", "-(next)", "eval(\"next\")", "[a = next].a"})
  void stopsAnEndlessDescent(String step) {
    assertThat(firstOf(n -> step)).isEqualTo(ERROR);
  }

  @ParameterizedTest
  @ValueSource(strings = {"strcat(next, next)", "join(next, 1, 2, 3)", "{next, next}.a"})
  void stopsAValueThatKeepsDoubling(String step) {
    assertThat(firstOf(n -> n == 60 ? "\"xx\"" : step)).isEqualTo(ERROR);
  }

  @ParameterizedTest
  @CsvSource({
    "(.*a){30}b, 1",
    "(|), 60",
    "^?, 60",
    "'{0,1}', 60",
    "(((){999}){999}){999}, 2",
    "(){2000000000}, 9"
  })
  void stopsACostlyRegexp(String part, int times) {
    String pattern = part.repeat(times) + "(?!)";
    assertThat(evaluate("regexp(\"" + pattern + "\", \"" + "a".repeat(60) + "\")"))
        .isEqualTo(ERROR);
  }

  /** The value of a0, where the text for each attribute says "next" for the one after it. */
  private static Value firstOf(IntFunction<String> text) {
    return Evaluator.evaluate(
        "a0",
        name -> {
          int n = Integer.parseInt(name.substring(1));
          return text.apply(n).replace("next", "a" + (n + 1));
        },
        name -> null);
  }
}
