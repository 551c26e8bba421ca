package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.benchmark.Comparison.say;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;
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
  private static final int ROUNDS = 101;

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

  /** The largest goes first, and warms the compiler up for the others. */
  private static void measure(String what, int usual, IntFunction<Runnable> work) {
    say("%s", what);
    cost(work.apply(usual * 100));
    for (int size : new int[] {usual * 100, usual * 10, usual}) {
      long[] cost = cost(work.apply(size));
      say("  %6d: %8.3f ms, %7d kB allocated", size, cost[0] / 1e6, cost[1] >> 10);
    }
  }

  /** The median time, and the calling thread's mean allocation. */
  private static long[] cost(Runnable work) {
    long[] nanos = new long[ROUNDS];
    long before = Heap.allocated();
    for (int i = 0; i < ROUNDS; i++) {
      long start = System.nanoTime();
      work.run();
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return new long[] {nanos[ROUNDS / 2], (Heap.allocated() - before) / ROUNDS};
  }
}
