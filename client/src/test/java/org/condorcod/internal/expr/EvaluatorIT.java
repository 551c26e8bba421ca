package org.condorcod.internal.expr;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** Our evaluator against HTCondor's own, by way of its Python module. */
class EvaluatorIT {
  private static final int COUNT = Integer.getInteger("expressions", 5000);

  @ParameterizedTest
  @Versions
  void agreesWithHtcondor(Condor version) throws IOException {
    ExpressionGenerator generator = new ExpressionGenerator(1);
    List<String> expressions = Stream.generate(generator::next).distinct().limit(COUNT).toList();
    List<Value> theirs = askHtcondor(version, expressions);

    List<String> differences = new ArrayList<>();
    for (int i = 0; i < COUNT; i++) {
      Value ours = EvaluatorTest.evaluate(expressions.get(i));
      if (!same(ours, theirs.get(i))) {
        differences.add(expressions.get(i) + " is " + theirs.get(i) + ", not " + ours);
      }
    }
    assertThat(differences).isEmpty();
    assertThat(theirs).filteredOn(Value.Absent.class::isInstance).hasSizeBetween(50, COUNT / 2);
  }

  private static List<Value> askHtcondor(Condor version, List<String> expressions)
      throws IOException {
    Pool pool = Pool.shared(version);
    Path folder = pool.newFolder();
    List<String> lines =
        new ArrayList<>(List.of(ExpressionGenerator.MY, ExpressionGenerator.TARGET));
    lines.addAll(expressions);
    Path input = Files.write(folder.resolve("expressions"), lines);
    Path script = folder.resolve("evaluate.py");
    try (InputStream in = EvaluatorIT.class.getResourceAsStream("evaluate.py")) {
      Files.copy(in, script);
    }
    List<String> results =
        pool.run("python3", script.toString(), input.toString()).lines().toList();
    assertThat(results).hasSameSizeAs(expressions);
    return results.stream().map(EvaluatorIT::constant).toList();
  }

  private static Value constant(String printed) {
    return switch (printed) {
      case "real(\"NaN\")" -> new Value.Real(Double.NaN);
      case "real(\"INF\")" -> new Value.Real(Double.POSITIVE_INFINITY);
      case "real(\"-INF\")" -> new Value.Real(Double.NEGATIVE_INFINITY);
      default -> ((Node.Literal) Parser.expression(new Source(printed, "result", 0, true))).value();
    };
  }

  /** HTCondor prints 16 digits of a real. */
  private static boolean same(Value ours, Value theirs) {
    return ours.equals(theirs)
        || (ours instanceof Value.Real a
            && theirs instanceof Value.Real b
            && Math.abs(a.value() / b.value() - 1) < 1e-14);
  }
}
