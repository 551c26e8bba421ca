package org.condorcod.classad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.classad.ClassAdTest.failure;

import java.util.List;
import org.condorcod.error.Reason;
import org.condorcod.internal.expr.Parser;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExprTest {
  @Test
  void joinedClausesAreInParentheses() {
    Expr joined = Expr.parse("Memory >= 512 || Cpus > 1").and(Expr.parse("TARGET.SlotID == 2"));
    assertThat(joined).hasToString("(Memory >= 512 || Cpus > 1) && (TARGET.SlotID == 2)");
  }

  @Test
  void neitherACommentNorABackslashSwallowsWhatIsJoined() {
    assertThat(Expr.parse("a // note").and(Expr.of(false))).hasToString("(a) && (false)");
    assertThat(Expr.parse("Dir == \"C:\\\"").and(Expr.of(false)))
        .hasToString("(Dir == eval(\"\\\"C:\\\\\\\"\")) && (false)");
  }

  @Test
  void manyClausesNestNoDeeper() {
    Expr all = Expr.of(true);
    for (int i = 0; i < 2 * Limits.EXPRESSION_DEPTH; i++) {
      all = all.and(Expr.of(i));
    }
    assertThat(Expr.parse(all.toString())).isEqualTo(all);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "true) || (true", "1\nOther = 2", "1; Other = 2", "is", "a ? b", "1."})
  void nothingButOneWholeExpressionIsTaken(String text) {
    failure(Reason.INVALID_AD, () -> Expr.parse(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      quoteCharacter = '`',
      textBlock =
          """
          a IS UNDEFINED||b isnt 1   -> a =?= undefined || b =!= 1
          1-1 - -1 - - 1             -> 1 - 1 - -1 - - 1
          a?.5:-.5e1                 -> a ? 0.5 : -5.0
          'two words'+'true'.'b'     -> 'two words' + 'true'.b
          .a[0].b?:{}                -> .a[0].b ?: {}
          1 .a + 1e999 .a + b1.a     -> 1 .a + real("INF").a + b1.a
          1e999                      -> real("INF")
          """)
  void isRespelledWithItsMeaningKept(String text, String spelling) {
    assertThat(Expr.parse(text)).hasToString(spelling).isEqualTo(Expr.parse(spelling));
  }

  @ParameterizedTest
  @CsvSource({
    "(, )",
    "{, }",
    "f(, )",
    "[a=, ]",
    "!, ''",
    "a?b:, ''",
    "'', .b",
    "a||b&&c|d^e&f==g<h<<i+j*k?:(, )"
  })
  void depthIsLimited(String open, String close) {
    int most = Limits.EXPRESSION_DEPTH - 1;
    Expr deepest = Expr.of(Parser.expression(open.repeat(most) + "a" + close.repeat(most)));
    assertThat(Expr.of(Parser.expression(deepest.toString()))).isEqualTo(deepest);
    for (int depth : new int[] {most + 1, 100_000}) {
      failure(
          Reason.LIMIT_EXCEEDED,
          () -> Parser.expression(open.repeat(depth) + "a" + close.repeat(depth)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {" || a", " && a"})
  void chainsMayBeLongButNotEndless(String link) {
    String longest = "a" + link.repeat(Limits.EXPRESSION_OPERANDS - 1);
    assertThat(Expr.parse(longest)).hasToString(longest);
    for (String more : List.of(longest + link, "!" + longest, longest + ".b")) {
      failure(Reason.LIMIT_EXCEEDED, () -> Expr.parse(more));
    }
  }

  @Test
  void lengthIsLimited() {
    failure(Reason.LIMIT_EXCEEDED, () -> Expr.parse("a".repeat(Limits.AD_BYTES + 1)));
  }
}
