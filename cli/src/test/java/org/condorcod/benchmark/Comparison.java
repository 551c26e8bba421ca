package org.condorcod.benchmark;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.condorcod.testing.Pool;

/** Times both clients at the same work, turn about, so that the machine's moods fall on both. */
final class Comparison {
  /** One client's turn. */
  interface Turn {
    /** Returns the nanoseconds that each operation took. */
    long[] run() throws Exception;
  }

  /** Our turn, with this commit's command or an earlier one's. */
  interface Work {
    long[] run(SiteUser user) throws Exception;
  }

  /** A turn's times, and the daemons' CPU time over all of it, in nanoseconds. */
  @SuppressWarnings("ArrayRecordComponent") // Results are never compared.
  private record Result(long[] times, long daemonsCpu) {}

  private record Round(Result ours, Result peers) {}

  private final List<Round> rounds = new ArrayList<>();
  private final List<Result> earlierResults = new ArrayList<>();
  private final List<ProcessHandle> daemons;

  Comparison(Pool pool, String... daemons) {
    this.daemons = Arrays.stream(daemons).map(name -> pool.daemon(name).orElseThrow()).toList();
  }

  /** Gives each a turn. Who goes first alternates. */
  void round(Turn ours, Turn peers) throws Exception {
    round(ours, peers, () -> {});
  }

  /** As above, with a step after each turn that is not measured. */
  void round(Turn ours, Turn peers, Runnable afterEach) throws Exception {
    boolean weBegin = rounds.size() % 2 == 0;
    Result first = measure(weBegin ? ours : peers);
    afterEach.run();
    Result second = measure(weBegin ? peers : ours);
    afterEach.run();
    rounds.add(weBegin ? new Round(first, second) : new Round(second, first));
  }

  /** That many rounds, in which an earlier commit takes a turn too: first and last by turns. */
  void rounds(int count, Work work, SiteUser user, Optional<SiteUser> earlier, Turn peers)
      throws Exception {
    for (int i = 0; i < count; i++) {
      if (earlier.isPresent() && i % 2 == 1) {
        earlierResults.add(measure(() -> work.run(earlier.get())));
      }
      round(() -> work.run(user), peers);
      if (earlier.isPresent() && i % 2 == 0) {
        earlierResults.add(measure(() -> work.run(earlier.get())));
      }
    }
  }

  /** Reports each turn's median operation. */
  void print(String work) {
    print(work, result -> quantile(Arrays.stream(result.times).asDoubleStream().toArray(), 0.5));
  }

  /** Reports one operation of each turn. */
  void print(String work, int operation) {
    print(work, result -> result.times[operation]);
  }

  private void print(String work, ToDoubleFunction<Result> time) {
    double[] ratios = each(r -> time.applyAsDouble(r.ours) / time.applyAsDouble(r.peers));
    say("%n%s (%d rounds)", work, rounds.size());
    say(
        "  median time   ours %.2f ms, peer %.2f ms",
        quantile(each(r -> time.applyAsDouble(r.ours)), 0.5) / 1e6,
        quantile(each(r -> time.applyAsDouble(r.peers)), 0.5) / 1e6);
    say(
        "  ours / peer   %.3f   (quartiles %.3f to %.3f, range %.3f to %.3f)",
        quantile(ratios, 0.5),
        quantile(ratios, 0.25),
        quantile(ratios, 0.75),
        quantile(ratios, 0),
        quantile(ratios, 1));
    if (!earlierResults.isEmpty()) {
      printEarlier(time);
    }
    ToDoubleFunction<Result> cpu = result -> (double) result.daemonsCpu / result.times.length;
    say(
        "  daemons' CPU  for us %.2f ms, for the peer %.2f ms; our time / that CPU %.2f",
        quantile(each(r -> cpu.applyAsDouble(r.ours)), 0.5) / 1e6,
        quantile(each(r -> cpu.applyAsDouble(r.peers)), 0.5) / 1e6,
        quantile(each(r -> time.applyAsDouble(r.ours) / cpu.applyAsDouble(r.ours)), 0.5));
  }

  private void printEarlier(ToDoubleFunction<Result> time) {
    double[] times = earlierResults.stream().mapToDouble(time).toArray();
    double[] ratios = new double[times.length];
    Arrays.setAll(ratios, i -> times[i] / time.applyAsDouble(rounds.get(i).peers));
    say(
        "  earlier       %.2f ms; earlier / peer %.3f   (quartiles %.3f to %.3f)",
        quantile(times, 0.5) / 1e6,
        quantile(ratios, 0.5),
        quantile(ratios, 0.25),
        quantile(ratios, 0.75));
  }

  @FormatMethod
  static void say(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }

  private double[] each(ToDoubleFunction<Round> figure) {
    return rounds.stream().mapToDouble(figure).toArray();
  }

  private static double quantile(double[] values, double fraction) {
    return Arrays.stream(values)
        .sorted()
        .toArray()[(int) Math.round(fraction * (values.length - 1))];
  }

  private Result measure(Turn turn) throws Exception {
    long before = daemonsCpu();
    return new Result(turn.run(), daemonsCpu() - before);
  }

  /** The scheduler counts nanoseconds, where {@code ProcessHandle} has only clock ticks. */
  private long daemonsCpu() throws IOException {
    long total = 0;
    for (ProcessHandle daemon : daemons) {
      String figures = Files.readString(Path.of("/proc/" + daemon.pid(), "schedstat"));
      total += Long.parseLong(figures.substring(0, figures.indexOf(' ')));
    }
    return total;
  }
}
