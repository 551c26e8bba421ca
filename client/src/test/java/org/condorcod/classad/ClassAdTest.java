package org.condorcod.classad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClassAdTest {
  private static final String KEY = "c0ffee11";
  private static final String ID = "<192.0.2.7:9618>#1700000000#3#";

  static CodException failure(Reason reason, ThrowingCallable call) {
    CodException failure = catchThrowableOfType(CodException.class, call);
    assertThat(failure).isNotNull().extracting(CodException::reason).isEqualTo(reason);
    return failure;
  }

  @Test
  void backslashesAreLiteralInTheLineSyntax() {
    String text =
        """
        Cmd = "C:\\new\\tool.exe"
        Iwd = "C:\\temp\\"
        Msg = "say \\"hi\\""
        """;
    ClassAd ad = ClassAd.parse(text);
    assertThat(ad.string("Cmd")).hasValue("C:\\new\\tool.exe");
    assertThat(ad.string("Iwd")).hasValue("C:\\temp\\");
    assertThat(ad.string("Msg")).hasValue("say \"hi\"");
    assertThat(ad.lines()).isEqualTo(text.lines().toList());
    assertThat(ClassAd.parse("Iwd = \"C:\\temp\\\" \t").string("Iwd")).hasValue("C:\\temp\\");
  }

  @Test
  void theBracketSyntaxHasEscapesAndComments() {
    ClassAd ad =
        ClassAd.parse(
            """
            // a job
            [ Iwd = "C:\\\\temp\\\\"; /* ; */ 'Msg' = "a\\tb\\n" "caf\\303\\251";
              Nested = [a = {1, "]"}]; ]
            """);
    assertThat(ad.names()).containsExactly("Iwd", "Msg", "Nested");
    assertThat(ad.string("Iwd")).hasValue("C:\\temp\\");
    assertThat(ad.string("Msg")).hasValue("a\tb\ncafé");
    assertThat(ad.expr("Nested")).hasValue(Expr.parse("[a={1,\"]\"}]"));
  }

  @Test
  void namesIgnoreCaseEvenInTurkish() {
    ClassAd ad = ClassAd.parse("CLAIMID = 1\nOther = 2\nclaimid = 3");
    assertThat(ad.names()).containsExactly("claimid", "Other");
    assertThat(ad.integer("CLAIMID")).hasValue(3);
    assertThat(ad.toBuilder().remove("ClaimId").build().names()).containsExactly("Other");
    assertThat(ad).isEqualTo(ClassAd.parse("[OTHER=2;ClaimId=3]"));
    assertThat(ad).hasSameHashCodeAs(ClassAd.parse("[OTHER=2;ClaimId=3]"));
  }

  @Test
  void valuesOfAnotherTypeAreEmpty() {
    ClassAd ad = ClassAd.parse("S = \"1\"\nI = -9223372036854775808\nB = TRUE\nE = \"a\" == \"a\"");
    assertThat(ad.integer("I")).hasValue(Long.MIN_VALUE);
    assertThat(ad.bool("B")).hasValue(true);
    assertThat(ad.integer("S")).isEmpty();
    assertThat(ad.string("E")).isEmpty();
    assertThat(ad.bool("E")).isEmpty();
    assertThat(ad.expr("Missing")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      quoteCharacter = '`',
      textBlock =
          """
          this is no attribute        -> not of the form Name = value
          +Extra = 1                  -> not of the form Name = value
          Cmd: "a"                    -> not of the form Name = value
          Cmd = /bin/sleep            -> double quotes
          Cmd = "a" "b"               -> double quotes
          Cmd = "/bin/sleep           -> not closed
          Cmd = “/bin/sleep”          -> typographic quotes
          Cmd = "/bin/sleep”          -> not closed
          Cmd =                       -> nothing follows
          Memory = 2GB                -> no unit
          Mode = 0755                 -> leading zero
          Big = 9223372036854775808   -> 64 bits
          A = (1                      -> expected ')'
          A = 1 B = 2                 -> found 'B'
          A = B = 2                   -> Compare with ==
          A = 1 – 2                   -> U+2013
          A = 1 /* open               -> comment is not closed
          """)
  void aBadLineIsNamedWithItsCause(String line, String cause) {
    assertThat(failure(Reason.INVALID_AD, () -> ClassAd.parse("# c\r\n\r\n" + line + "\nZ = 1")))
        .hasMessageContainingAll("line 3:", cause, line);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      textBlock =
          """
          Iwd = "C:\\Work"]  -> no valid escape
          S = "a\\0"]        -> no valid escape
          B = 1 C = 2]       -> is missing before this
          B = 1;             -> expected ']'
          ] [B = 1]          -> nothing after
          """)
  void soIsAFaultInBrackets(String rest, String cause) {
    assertThat(failure(Reason.INVALID_AD, () -> ClassAd.parse("[\nA = 1;\n" + rest + "\n")))
        .hasMessageContainingAll("line 3:", cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "A B", "A = 1\nB", "A\n", "1A", "#A", "é", "MY.A"})
  void aNameCannotInject(String name) {
    assertThat(failure(Reason.INVALID_AD, () -> ClassAd.builder().set(name, 1)))
        .hasMessageNotContaining("\n");
  }

  @Test
  void stringsThatNoAdCanHoldAreRefused() {
    assertThat(failure(Reason.INVALID_AD, () -> ClassAd.builder().set("A", "a\0b")))
        .hasMessageContaining("NUL");
    assertThat(failure(Reason.INVALID_AD, () -> Expr.of("a" + (char) 0xd800)))
        .hasMessageContaining("surrogate");
  }

  @Test
  void linesFromTheWireAreNotParsedUntilRead() {
    List<String> lines = List.of("A=  TRUE", "Broken = 1 +", "odd-name = 2");
    ClassAd ad = ClassAd.ofLines(lines);
    assertThat(ad.toBuilder().build().lines()).isEqualTo(lines);
    assertThat(ad.bool("a")).hasValue(true);
    assertThat(ad.integer("Broken")).isEmpty();
    failure(Reason.INVALID_AD, () -> ad.expr("Broken"));
    failure(Reason.INVALID_AD, () -> ClassAd.ofLines(List.of("no sign")));
    failure(Reason.INVALID_AD, () -> ClassAd.ofLines(List.of("A\nClaimId = 1")));
  }

  @Test
  void aLineBreakFromTheWireCannotInjectIntoAFile() {
    ClassAd ad = ClassAd.ofLines(List.of("A = \"x\nClaimId = 1\r\"", "B = 1\nClaimId = 2"));
    ClassAd saved = ClassAd.parse(String.join("\n", ad.lines()));
    assertThat(saved.names()).containsExactly("A", "B");
    assertThat(saved.string("A")).hasValue("x\nClaimId = 1\r");
  }

  @Test
  void onlyLinesRevealAKey() {
    ClassAd ad = ClassAd.builder().set("ClaimId", ID + "[Integrity=\"YES\";]" + KEY).build();
    assertThat(ad).hasToString("ClaimId = \"" + ID + "...\"");
    assertThat(ad.lines().get(0)).contains(KEY);
    for (int padding = 0; padding < 80; padding++) {
      String line = "A" + "a".repeat(padding) + " = " + ID + KEY;
      assertThat(failure(Reason.INVALID_AD, () -> ClassAd.parse(line)))
          .hasMessageNotContaining("#c");
    }
  }

  @Test
  void aBuiltAdDoesNotChangeWithItsBuilder() {
    ClassAd.Builder builder = ClassAd.builder().set("A", 1);
    ClassAd first = builder.build();
    assertThat(builder.set("A", 2.5).build().lines()).containsExactly("A = 2.5");
    assertThat(first.lines()).containsExactly("A = 1");
  }

  @Test
  void attributesAreLimited() {
    List<String> most =
        IntStream.range(0, Limits.AD_ATTRIBUTES).mapToObj(n -> "A" + n + "=1").toList();
    assertThat(ClassAd.parse(String.join("\n", most)).names()).hasSameSizeAs(most);
    assertThat(ClassAd.parse("[" + String.join(";", most) + "]").names()).hasSameSizeAs(most);
    List<String> tooMany = Stream.concat(most.stream(), Stream.of("B=1")).toList();
    failure(Reason.LIMIT_EXCEEDED, () -> ClassAd.ofLines(tooMany));
  }
}
