package org.condorcod.cli.internal.run;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.condorcod.Outcome;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.commands.ClaimResult;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Prints how the copies of a program ended. */
final class RunReport {
  /** Neither success nor our own failure. As in env(1), it is a status that programs avoid. */
  private static final int UNKNOWN_STATUS = 125;

  private RunReport() {}

  /** Returns the exit status: that of the first copy that did not succeed. */
  static int print(Invocation call, List<Outcome> outcomes) {
    int status = 0;
    List<ClaimResult> results = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      int index = results.size();
      String slot = outcome.slot().map(name -> " on " + name).orElse("");
      int own = printOne(call, outcome, outcomes.size() > 1 ? "copy " + index + slot + ": " : "");
      status = status == 0 ? own : status;
      OptionalInt exitStatus = outcome.exitStatus();
      results.add(
          ClaimResult.of(outcome, "")
              .with("exitStatus", exitStatus.isPresent() ? exitStatus.getAsInt() : null)
              .with("index", index)
              .with("slot", outcome.slot()));
    }
    ClaimResult.printAdvice(call, results);
    if (call.json()) {
      call.out().print(ClaimResult.json(results).put("exitStatus", status).toString());
    }
    return status;
  }

  private static int printOne(Invocation call, Outcome outcome, String which) {
    int status = outcome.exitStatus().orElse(UNKNOWN_STATUS);
    if (outcome.failure().isPresent()) {
      call.err().remark(CommandFailure.explain("ERROR: " + which, outcome.failure().get()));
      return 1;
    }
    if (outcome.exitStatus().isEmpty()) {
      call.err()
          .remark(
              "WARNING: "
                  + which
                  + "The job has ended, but its exit status is unknown. `condor_cod doctor --job` shows why.");
    } else if (status != 0 && !which.isEmpty()) {
      call.err().remark(which + "exit status " + status);
    }
    return status;
  }

  /** After Ctrl-C, says what was stopped. Other failures stay as they are. */
  static CodException inPlainWords(Invocation call, CodException failure) {
    if (failure.reason() != Reason.CANCELLED) {
      return failure;
    }
    List<String> left = failure.claimsLeft();
    String claims = IdOptions.isGiven(call) ? "You still hold each claim." : "No claim is left.";
    String message =
        left.isEmpty()
            ? "Interrupted. Every job that had started was stopped. " + claims
            : "Interrupted. A claim could not be released, so its job may still be running.";
    return new CodException(Reason.CANCELLED, message, failure).withClaimsLeft(left);
  }
}
