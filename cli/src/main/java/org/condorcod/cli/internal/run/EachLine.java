package org.condorcod.cli.internal.run;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Spread;
import org.condorcod.WorkerOptions;
import org.condorcod.Workers;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.cli.internal.io.Progress;
import org.condorcod.cli.internal.options.RequestOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/** {@code run --each}: a task for each line, on {@link Workers}. */
final class EachLine {
  static final Option EACH =
      Option.value(
          "each",
          "FILE",
          "Run COMMAND once for each line of FILE, or of stdin for -, with {} replaced by the line. --count says how many run at once.");
  static final Option RETRIES =
      Option.value(
          "retries",
          "N",
          "With --each: run a line again, up to N times, if its machine is lost. Default: 0.");
  private static final String PLACE = "{}";

  private final Invocation call;
  private final Progress progress;
  private final OutputStream output;
  private final OutputStream errors;
  private final WorkerOptions options;
  private final OptionalInt total;
  private final EachReport report;

  /** Completes once each line has ended, or there is a reason to stop. */
  private final CompletableFuture<Void> over = new CompletableFuture<>();

  /** Checks the options, and all lines of a file, before anything is claimed. */
  EachLine(Invocation call, Progress progress) {
    ProgramOptions.check(call);
    if (call.command().stream().noneMatch(word -> word.contains(PLACE))) {
      throw CommandFailure.usage(
          "With " + EACH + ", the command needs " + PLACE + " where the line goes");
    }
    this.call = call;
    this.progress = progress;
    output = ProgramOptions.jobOutput(call, progress);
    errors = call.json() ? output : ProgramOptions.jobErrors(call, progress);
    options = options(call);
    ProgramOptions.of(call, UnaryOperator.identity());
    total = count();
    report = new EachReport(call, progress, total);
  }

  private static WorkerOptions options(Invocation call) {
    WorkerOptions options =
        WorkerOptions.create().withRetries(call.number(RETRIES, 0, 1000).orElse(0));
    for (String path : call.all(ProgramOptions.UPLOAD)) {
      options = options.sharing(call.path(ProgramOptions.UPLOAD, path));
    }
    return WhereLine.listener(call).map(options::reportingSlotsTo).orElse(options);
  }

  /** A pipe can be read only once. */
  private OptionalInt count() {
    if (call.text(EACH).equals(Optional.of("-"))) {
      return OptionalInt.empty();
    }
    Path file = call.path(EACH).orElseThrow();
    if (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file)) {
      return OptionalInt.empty();
    }
    try (var lines = new TaskLines(call, EACH)) {
      while (nextTask(lines) != null) {}
      return OptionalInt.of(lines.number());
    }
  }

  boolean isEmpty() {
    return total.orElse(1) == 0;
  }

  /** Returns the exit status. */
  int run(CodClient cod, ClaimRequest request) {
    Spread asked = RequestOptions.spread(call, progress);
    int count = Math.min(asked.count(), total.orElse(asked.count()));
    Spread spread =
        count == asked.count() ? asked : Spread.of(count).atLeast(Math.min(count, asked.minimum()));
    call.signals().passOn(signal -> {});
    try (Workers workers = cod.workers(request, spread, options)) {
      // No interrupt ends a read of standard input, so it must not be this thread's.
      var feeder = new Thread(() -> feed(workers, 2 * count), "condor_cod-lines");
      feeder.setDaemon(true);
      feeder.start();
      over.get();
    } catch (InterruptedException e) {
      report.stop(
          new CodException(Reason.CANCELLED, "Interrupted. Every task that ran was stopped."));
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
    return report();
  }

  int report() {
    return report.print();
  }

  private void feed(Workers workers, int ahead) {
    var room = new Semaphore(ahead);
    try {
      try (var lines = new TaskLines(call, EACH)) {
        for (Program task; !over.isDone() && (task = nextTask(lines)) != null; ) {
          int line = lines.number();
          room.acquireUninterruptibly();
          var unused =
              workers
                  .submit(task)
                  .thenAccept(outcome -> ended(line, outcome))
                  .whenComplete((result, failure) -> room.release());
        }
      } catch (CodException e) {
        report.stop(e);
      }
      room.acquireUninterruptibly(ahead);
      over.complete(null);
    } catch (RuntimeException | Error e) {
      over.completeExceptionally(e);
    }
  }

  private void ended(int line, Outcome outcome) {
    report.add(line, outcome);
    if (outcome
        .failure()
        .filter(
            failure ->
                failure.reason() == Reason.FILE_ERROR && failure.getCause() instanceof IOException)
        .isPresent()) {
      report.stop(
          new CodException(Reason.FILE_ERROR, "The output of the other lines would be lost too."));
      over.complete(null);
    }
  }

  private @Nullable Program nextTask(TaskLines lines) {
    String line = lines.next();
    if (line == null) {
      return null;
    }
    int number = lines.number();
    try {
      Program task = ProgramOptions.of(call, word -> word.replace(PLACE, line));
      Map<String, String> variables = new HashMap<>(task.environment());
      variables.put("CONDOR_COD_INDEX", Integer.toString(number));
      return task.withEnvironment(variables)
          .downloadingInto(task.downloadFolder().resolve(Integer.toString(number)))
          .relayingTo(
              ProgramOptions.jobStream(call, number, Output.STDOUT, output),
              ProgramOptions.jobStream(call, number, Output.STDERR, errors));
    } catch (CodException e) {
      throw lines.about(e);
    }
  }
}
