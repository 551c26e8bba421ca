package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.benchmark.Growth.measure;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Target;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.id.ClaimId;
import org.condorcod.stub.StubStartd;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * How the cost of each kind of input grows, from its usual size to ten and a hundred times that.
 */
class LimitsBenchmark {
  private @TempDir Path folder;
  private @AutoClose StubStartd stub;
  private @AutoClose CodClient cod;

  @Test
  void growth() {
    measure("ad, attributes", 200, n -> text(n, "A%d = \"some value\"\n", ClassAd::parse));
    measure("expression, clauses", 10, n -> text(n, "A%d > 1 && ", t -> Expr.parse(t + "true")));
    measure(
        "job, arguments",
        20,
        n -> text(n, "it's %d,", t -> Job.command("/bin/true", t.split(",")).build()));
    measure("id, addresses", 2, n -> text(n, "+192.0.2.7-1%d", LimitsBenchmark::parseId));
    measure("configuration, lines", 200, this::configuration);
    measure("grant from a stub, attributes", 200, this::grant);
    measure("request to a stub, clauses", 10, this::request);
  }

  private interface Reader {
    Object read(String text);
  }

  private static Runnable text(int count, String part, Reader reader) {
    String text = repeat(count, part);
    return () -> reader.read(text);
  }

  private static String repeat(int count, String part) {
    return IntStream.range(0, count)
        .mapToObj(i -> part.replace("%d", Integer.toString(i)))
        .collect(Collectors.joining());
  }

  private static ClaimId parseId(String addresses) {
    return ClaimId.parse("<192.0.2.7:9618?addrs=192.0.2.7-9618" + addresses + ">#1700000000#4#...");
  }

  private Runnable configuration(int lines) {
    Path file = folder.resolve("condor_config");
    try {
      Files.writeString(file, repeat(lines, "A%d = $(LOG)/x\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return () ->
        CodClient.builder().environment(Map.of("CONDOR_CONFIG", file.toString())).build().close();
  }

  /** Frames, cipher and ad, as the client reads them. */
  private Runnable grant(int attributes) {
    StubStartd.Builder builder = StubStartd.builder();
    IntStream.range(0, attributes).forEach(i -> builder.attribute("A" + i, Expr.of("some value")));
    return claiming(builder, Expr.of(true));
  }

  /** The same as the stub reads them, and its evaluator. */
  private Runnable request(int clauses) {
    return claiming(StubStartd.builder(), Expr.parse(repeat(clauses, "Cpus > -%d && ") + "true"));
  }

  private Runnable claiming(StubStartd.Builder builder, Expr requirements) {
    if (stub != null) {
      cod.close();
      stub.close();
    }
    stub = builder.start();
    cod = stub.client().build();
    ClaimRequest request = ClaimRequest.on(Target.address(stub.address())).requiring(requirements);
    return () -> {
      try (Claim claim = cod.request(request)) {
        assertThat(claim.grant()).isPresent();
      }
    };
  }
}
