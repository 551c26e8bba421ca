package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.expr.ExpressionGenerator;
import org.condorcod.internal.expr.Parser;
import org.condorcod.internal.expr.Value;

/** What goes into an ad comes out of it, by the wire and by a file. */
class RoundTripTest {
  /** Pieces that mean something to one of the layers that text passes through. */
  static final List<String> PIECES =
      List.of(
          "\\",
          "\"",
          "'",
          " ",
          "\t",
          "\n",
          "\r",
          "\013",
          "\033",
          "\032",
          "\177",
          "a",
          "n",
          "7",
          "=",
          ";",
          "#",
          "//",
          ")",
          "]",
          "$(X)",
          "$$(X)",
          "é",
          "ÿ",
          "語",
          "😀",
          "\u00a0",
          "\uFEFF",
          "\u2028",
          "eval(",
          "\nOwner = 1\n");

  @Provide
  Arbitrary<String> text() {
    return Arbitraries.of(PIECES).list().ofMaxSize(8).map(pieces -> String.join("", pieces));
  }

  @Provide
  Arbitrary<List<String>> words() {
    return text().list().ofMaxSize(5);
  }

  @Provide
  Arbitrary<Map<String, String>> variables() {
    return Arbitraries.maps(text().map(name -> "V" + name.replace('=', '_')), text()).ofMaxSize(4);
  }

  @Property(seed = "1")
  void values(@ForAll("text") String text, @ForAll long integer, @ForAll double real) {
    ClassAd ad = ClassAd.builder().set("S", text).set("I", integer).set("R", real).build();
    for (ClassAd copy : List.of(saved(ad), ClassAd.ofLines(ad.lines()))) {
      assertThat(copy).isEqualTo(ad);
      assertThat(copy.string("S")).hasValue(text);
      assertThat(copy.integer("I")).hasValue(integer);
      assertThat(evaluate(copy.expr("R").orElseThrow())).isEqualTo(new Value.Real(real));
    }
  }

  @Property(seed = "2")
  void textStaysTextInsideAnExpression(@ForAll("text") String a, @ForAll("text") String b) {
    Expr list = Expr.parse("{" + Expr.of(a) + ", " + Expr.of(b) + "}");
    assertThat(evaluate(saved(ClassAd.builder().set("L", list).build()).expr("L").orElseThrow()))
        .isEqualTo(new Value.Items(List.of(new Value.Text(a), new Value.Text(b))));
  }

  @Property(seed = "3")
  void expressions(@ForAll long seed) {
    String text = new ExpressionGenerator(seed).next();
    assertThat(Parser.expression(Expr.parse(text).toString())).isEqualTo(Parser.expression(text));
    assertThat(ClassAd.parse("[A = " + text + "]")).isEqualTo(ClassAd.parse("A = " + text));
  }

  @Property(seed = "4")
  void jobs(
      @ForAll("words") List<String> words, @ForAll("variables") Map<String, String> variables) {
    Job job = Job.command("/bin/true").arguments(words).environment(variables).build();
    Job copy = Job.of(saved(job.ad()));
    assertThat(copy).isEqualTo(job);
    assertThat(copy.arguments()).isEqualTo(words);
    assertThat(copy.environment()).isEqualTo(variables);
  }

  private static ClassAd saved(ClassAd ad) {
    return ClassAd.parse(String.join("\n", ad.lines()));
  }

  private static Value evaluate(Expr expr) {
    return Evaluator.evaluate(expr.toString(), name -> null, name -> null);
  }
}
