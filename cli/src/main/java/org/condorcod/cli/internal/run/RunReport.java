package org.condorcod.cli.internal.run;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.condorcod.Outcome;
import org.condorcod.RunningProgram;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.commands.ClaimResult;
import org.condorcod.cli.internal.io.BrokenPipe;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;

/** Prints how the copies of a program ended. */
final class RunReport {
  /** Neither success nor our own failure. As in env(1), it is a status that programs avoid. */
  private static final int UNKNOWN_STATUS = 125;

  /** As in timeout(1). */
  private static final int TIME_LIMIT_STATUS = 124;

  private final Invocation call;
  private final boolean detached;
  private final Queue<CompletableFuture<Outcome>> started = new ConcurrentLinkedQueue<>();

  private final Map<String, CodException> missed = new LinkedHashMap<>();

  /** A detached job with neither a status nor a failure is still running. */
  RunReport(Invocation call, boolean detached) {
    this.call = call;
    this.detached = detached;
  }

  /** Notes that this copy has started. Thread-safe. */
  void started(RunningProgram copy) {
    started.add(copy.onExit());
  }

  /** Says that this machine runs no copy. */
  void missed(String machine, CodException why) {
    missed.put(machine, why);
    call.err().remark(CommandFailure.explain("ERROR: " + machine + ": ", why));
    call.err().remark(CommandFailure.claimsLeft(why));
  }

  /**
   * Returns the exit status: that of the first copy that did not succeed, or 1 if a machine had
   * none.
   */
  int print(List<Outcome> outcomes) {
    int status = 0;
    List<ClaimResult> results = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      int index = results.size();
      String slot = outcome.slot().map(name -> " on " + name).orElse("");
      int own =
          printOne(
              outcome,
              outcomes.size() > 1
                  ? (call.subcommand().equals("attach") ? "the job" : "copy " + index) + slot + ": "
                  : "");
      status = status == 0 ? own : status;
      OptionalInt exitStatus = outcome.exitStatus();
      results.add(
          ClaimResult.of(outcome, "")
              .with("exitStatus", exitStatus.isPresent() ? exitStatus.getAsInt() : null)
              .with("index", index)
              .with("slot", outcome.slot()));
    }
    ClaimResult.printAdvice(call, results);
    CodException incomplete = null;
    if (!missed.isEmpty()) {
      String message = "The job did not run on " + String.join(", ", missed.keySet()) + ".";
      List<String> left =
          missed.values().stream().flatMap(why -> why.claimsLeft().stream()).toList();
      incomplete =
          new CodException(missed.values().iterator().next().reason(), message)
              .withClaimsLeft(left);
      call.err().remark("ERROR: " + message);
      status = status == 0 ? 1 : status;
    }
    if (call.json()) {
      call.out()
          .print(
              ClaimResult.json(results, incomplete)
                  .put("exitStatus", status)
                  .put("missedMachines", missedAsJson())
                  .toString());
    }
    return status;
  }

  private List<JsonObject> missedAsJson() {
    return missed.entrySet().stream()
        .map(
            each ->
                CommandFailure.describe(
                    new JsonObject().put("machine", each.getKey()), each.getValue()))
        .toList();
  }

  private int printOne(Outcome outcome, String which) {
    CodException failure = outcome.failure().orElse(null);
    if (failure != null) {
      int status = statusAfter(failure, outcome.exitStatus().isEmpty() && hasStarted(outcome));
      if (status != BrokenPipe.STATUS || !failure.claimsLeft().isEmpty()) {
        call.err().remark(CommandFailure.explain("ERROR: " + which, failure));
      }
      return status;
    } else if (detached && outcome.exitStatus().isEmpty()) {
      return 0;
    }
    int status = outcome.exitStatus().orElse(UNKNOWN_STATUS);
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

  static int statusAfter(CodException failure, boolean statusIsLost) {
    if (failure.detail().equals(Optional.of(Detail.TIME_LIMIT))) {
      return TIME_LIMIT_STATUS;
    }
    return switch (failure.reason()) {
      case FILE_ERROR -> BrokenPipe.is(failure.getCause()) ? BrokenPipe.STATUS : 1;
      case JOB_NOT_STARTED -> 1;
      default -> statusIsLost ? UNKNOWN_STATUS : 1;
    };
  }

  private boolean hasStarted(Outcome outcome) {
    return detached
        ? outcome.failure().orElseThrow().reason() == Reason.OUTCOME_UNKNOWN
        : started.stream().anyMatch(copy -> copy.join().id().equals(outcome.id()));
  }

  /** After Ctrl-C, says what was stopped. Other failures stay as they are. */
  CodException inPlainWords(CodException failure) {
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
