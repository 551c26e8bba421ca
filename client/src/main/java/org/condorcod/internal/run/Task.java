package org.condorcod.internal.run;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.IOUtils;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.jspecify.annotations.Nullable;

/** A program that waits for a worker, or runs on one. Whoever completes its result cancels it. */
final class Task {
  final RunPlan plan;
  final CompletableFuture<Outcome> result = new CompletableFuture<>();

  /** How many workers were lost while they ran it. */
  int losses;

  private @Nullable Spool input;

  Task(Program program) {
    plan = RunPlan.ofTask(program);
  }

  /**
   * The input from its start. The first call reads the user's stream to its end, so that it can be
   * sent again.
   */
  InputStream input() throws IOException {
    Spool all = input;
    if (all == null) {
      all = new Spool();
      input = all;
      var unused = result.whenComplete((outcome, failure) -> IOUtils.closeQuietly(input));
      plan.program.input().orElse(InputStream.nullInputStream()).transferTo(all);
    }
    return all.read();
  }

  /** The user's callbacks run on another thread, so that they hold up no worker. */
  void finish(Outcome outcome) {
    var unused = result.completeAsync(() -> outcome);
  }
}
