package org.condorcod.cli.internal.run;

import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.condorcod.Outcome;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.commands.ClaimResult;
import org.condorcod.cli.internal.io.BrokenPipe;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.Progress;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/** Prints how the lines of {@code --each} ended. Thread-safe. */
final class EachReport {
  private final Invocation call;
  private final Progress progress;
  private final OptionalInt total;

  /** Only with --json. */
  private final NavigableMap<Integer, Outcome> all = new TreeMap<>();

  /** The exit status that each failed line stands for. */
  private final NavigableMap<Integer, Integer> failed = new TreeMap<>();

  private @Nullable CodException stop;
  private @Nullable CodException lastShown;
  private boolean readerHasGone;
  private final BitSet ended = new BitSet();
  private int done;

  EachReport(Invocation call, Progress progress, OptionalInt total) {
    this.call = call;
    this.progress = progress;
    this.total = total;
  }

  @SuppressWarnings("ReferenceEquality") // All lines that find no worker get the same failure.
  synchronized void add(int line, Outcome outcome) {
    done++;
    ended.set(line);
    if (call.json()) {
      all.put(line, outcome);
    }
    CodException failure = outcome.failure().orElse(null);
    int status = statusOf(outcome);
    if (status != 0) {
      failed.put(line, status);
      progress.close();
      String which = "line " + line + outcome.slot().map(name -> " on " + name).orElse("") + ": ";
      if (failure == null) {
        call.err().remark(which + "exit status " + status);
      } else if (status == BrokenPipe.STATUS) {
        readerHasGone = true;
      } else if (failure != lastShown) {
        call.err().remark(CommandFailure.explain("ERROR: " + which, failure));
        lastShown = failure;
      }
    }
    progress.tasksDone(done, total, failed.size());
  }

  /** Notes why not all lines are run. The first reason counts. */
  synchronized void stop(CodException why) {
    stop = stop == null ? why : stop;
  }

  /** Returns the exit status: that of the first line that failed. */
  synchronized int print() {
    progress.close();
    if (readerHasGone) {
      return BrokenPipe.STATUS;
    }
    if (!failed.isEmpty()) {
      var lines = new BitSet();
      failed.keySet().forEach(lines::set);
      call.err()
          .remark("ERROR: " + failed.size() + " of " + done + " lines failed: " + ranges(lines));
    }
    if (stop != null) {
      call.err()
          .remark(
              CommandFailure.explain(
                  "ERROR: ",
                  stop.withNote(
                      ended.isEmpty()
                          ? "No line was run to its end."
                          : "Only these lines were run to their end: " + ranges(ended))));
    }
    int status = failed.isEmpty() ? (stop == null ? 0 : 1) : failed.firstEntry().getValue();
    if (call.json()) {
      Optional<CodException> first =
          all.values().stream()
              .flatMap(outcome -> outcome.failure().stream())
              .findFirst()
              .or(() -> Optional.ofNullable(stop));
      List<JsonObject> tasks =
          all.entrySet().stream().map(each -> json(each.getKey(), each.getValue())).toList();
      call.out()
          .print(ClaimResult.json(first).put("exitStatus", status).put("tasks", tasks).toString());
    }
    return status;
  }

  private static int statusOf(Outcome outcome) {
    return outcome
        .failure()
        .map(failure -> RunReport.statusAfter(failure, failure.reason() == Reason.OUTCOME_UNKNOWN))
        .orElseGet(() -> outcome.exitStatus().orElseThrow());
  }

  private static JsonObject json(int line, Outcome outcome) {
    OptionalInt status = outcome.exitStatus();
    return ClaimResult.json(outcome.failure())
        .put("line", line)
        .put("slot", outcome.slot())
        .put("exitStatus", status.isPresent() ? status.getAsInt() : null);
  }

  /** As in "3, 7-12". */
  private static String ranges(BitSet lines) {
    var text = new StringJoiner(", ");
    for (int first = lines.nextSetBit(0); first >= 0; ) {
      int last = lines.nextClearBit(first) - 1;
      text.add(last == first ? "" + last : first + "-" + last);
      first = lines.nextSetBit(last + 1);
    }
    return text.toString();
  }
}
