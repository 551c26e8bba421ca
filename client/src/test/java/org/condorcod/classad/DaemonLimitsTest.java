package org.condorcod.classad;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.classad.ClassAdTest.failure;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.condorcod.Job;
import org.condorcod.error.Reason;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.expr.Value;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No way of building an ad lets through an expression that is known to harm a daemon. */
class DaemonLimitsTest {
  @ParameterizedTest
  @ValueSource(strings = {" - a", " ?: a", " == a", " || a ?: b"})
  void aChainThatCannotBeBalancedIsLimited(String link) {
    String longest = "a" + link.repeat(Limits.DAEMON_DEPTH - 1);
    assertThat(sent(Expr.parse(longest))).isEqualTo(longest);
    failure(Reason.LIMIT_EXCEEDED, () -> Expr.parse(longest + link + link));
  }

  static Stream<Named<String>> harmful() {
    String sum = "1" + "+1".repeat(30_000);
    return Stream.of(
        Named.of("a sum", sum + "<0"),
        Named.of("a sum in a list", "member(1, {[a = " + sum + "].a})"),
        Named.of("a sum in eval", "EVAL(\"" + sum + "\")"),
        Named.of(
            "sums that add up", "[" + attributes(300, "A%2$d" + "+1".repeat(100), ";") + "].A0"),
        Named.of("a circle", "[a = a" + "+1".repeat(80) + "].a"),
        Named.of("a circle by MY", "MY.Requirements" + "+1".repeat(80)),
        Named.of("a circle by name", "self[\"requirements\"]" + "+1".repeat(80)),
        Named.of(
            "a long circle after a short one",
            "[a = (false && b) || b" + "+1".repeat(80) + "; b = a].a"),
        Named.of("work that doubles", "[" + attributes(40, "A%2$d + A%2$d", ";") + "].A0"));
  }

  @ParameterizedTest
  @MethodSource
  void harmful(String text) {
    String line = "Requirements = " + text;
    failure(Reason.LIMIT_EXCEEDED, () -> sent(Expr.parse(text)));
    failure(Reason.LIMIT_EXCEEDED, () -> ClassAd.parse(line));
    failure(Reason.LIMIT_EXCEEDED, () -> Job.of(ClassAd.ofLines(List.of("Cmd = \"a\"", line))));
  }

  @Test
  void theAttributesOfAJobAddUp() {
    for (String ad :
        List.of(
            attributes(300, "A%2$d" + "+1".repeat(100), "\n"),
            attributes(5000, "A%2$d", "\n"),
            attributes(40, "A%2$d + A%2$d", "\n"),
            "A0 = B" + "+1".repeat(200) + "\nB = A0")) {
      ClassAd parsed = ClassAd.parse("Cmd = \"a\"\n" + ad);
      assertThat(failure(Reason.LIMIT_EXCEEDED, () -> Job.of(parsed))).hasMessageContaining("A0");
    }
  }

  @Test
  void aJobWithNoRoomForOurClauseFailsWhenItIsBuilt() {
    Job.Builder job =
        Job.command("a").requirements(Expr.parse("1" + "+1".repeat(Limits.DAEMON_DEPTH)));
    failure(Reason.LIMIT_EXCEEDED, job::build);
  }

  @Test
  void aJobHasALimitedNumberOfAttributes() {
    String most = "Cmd = \"a\"\n" + attributes(Limits.JOB_ATTRIBUTES - 1, "1", "\n");
    assertThat(Job.of(ClassAd.parse(most)).executable()).hasValue("a");
    failure(Reason.LIMIT_EXCEEDED, () -> Job.of(ClassAd.parse(most + "\nB = 1")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ifThenElse(isUndefined(Requirements), true, Requirements)",
        "TARGET.Requirements + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 > 0",
        "eval(strcat(\"Slot\", SlotID, \"_State\")) == eval(\"(\")",
        "a && b || c && d"
      })
  void anOrdinaryExpressionIsSentAsItIs(String text) {
    assertThat(sent(Expr.parse(text))).isEqualTo(text);
  }

  @Test
  void theLongestChainLeavesRoomForOurClauses() {
    Expr longest =
        Expr.parse("false" + " || false".repeat(Limits.EXPRESSION_OPERANDS - 2) + " || 1");
    String sent = sent(longest.and(Expr.parse("1 < 2")));

    assertThat(value(sent)).isEqualTo(new Value.Bool(true));
    assertThat(Job.command("a").requirements(longest).build().ad().expr("Requirements"))
        .isPresent();
  }

  @Test
  void clausesThatAreAddedOneByOneAreLimitedToo() {
    Expr flat = Expr.of(true);
    Expr nested = Expr.of(true);
    for (int i = 0; i < 2 * Limits.DAEMON_DEPTH; i++) {
      flat = flat.and(Expr.of(true));
      nested = Expr.of(true).and(nested);
    }
    assertThat(value(sent(flat))).isEqualTo(new Value.Bool(true));
    Expr tooDeep = nested;
    failure(Reason.LIMIT_EXCEEDED, () -> sent(tooDeep));
  }

  @Test
  void balancingKeepsTheValue() {
    Random random = new Random(1);
    List<String> rare = List.of("true", "false", "undefined", "error", "\"s\"", "2", "1 - 1 + 0");
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      int ands = random.nextBoolean() ? 0 : 64 + random.nextInt(300);
      int ors = ands > 0 && random.nextBoolean() ? 0 : 64 + random.nextInt(300);
      var text = new StringBuilder("1 + 1 == 3 - " + (ands > 0 ? 1 : 0));
      for (int n = 0; n < ands + ors; n++) {
        text.append(n < ands ? " && " : " || ")
            .append(random.nextInt(100) == 0 ? rare.get(random.nextInt(rare.size())) : n < ands);
      }
      String sent = sent(Expr.parse(text.toString()));

      assertThat(sent).contains("(");
      assertThat(sent.replaceAll("[()]", "")).isEqualTo(text.toString());
      assertThat(value(sent)).isEqualTo(value(text.toString()));
      assertThat(sent(Expr.parse(sent))).isEqualTo(sent);
      values.add(value(sent));
    }
    assertThat(values)
        .contains(
            new Value.Bool(true),
            new Value.Bool(false),
            Value.Absent.UNDEFINED,
            Value.Absent.ERROR);
  }

  /** A0, A1 and so on. In the value, {@code %2$d} is the number of the next one. */
  private static String attributes(int count, String value, String separator) {
    String format = "A%1$d = " + value;
    return IntStream.range(0, count)
        .mapToObj(n -> String.format(Locale.ROOT, format, n, n + 1))
        .collect(joining(separator));
  }

  private static String sent(Expr expr) {
    String line = ClassAd.builder().set("Requirements", expr).build().lines().get(0);
    return line.substring("Requirements = ".length());
  }

  private static Value value(String text) {
    return Evaluator.evaluate(text, name -> null, name -> null);
  }
}
