package org.condorcod.cli;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.cli.internal.args.Advice;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.commands.LegacyCommand;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.ProcessEnvironment;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/** Prints why a command failed: on stderr, and with --json on stdout too. */
record FailureReport(ProcessEnvironment shell, @Nullable CommandTable command, boolean json) {
  void print(CommandFailure failure) {
    List<String> lines = description(failure);
    if (command != null) {
      lines.addAll(Advice.after(command.toString(), failure.problem()));
    }
    lines.addAll(failure.advice());
    lines.addAll(CommandFailure.claimsLeft(failure.problem()));
    if (failure.isUsageError()) {
      lines.addAll(Help.reminder(command));
    }
    shell.err().remark(lines);
    if (json) {
      shell
          .out()
          .remark(CommandFailure.describe(JsonObject.ok(false), failure.problem()).toString());
    }
  }

  private List<String> description(CommandFailure failure) {
    CodException problem = failure.problem();
    String headline = failure.headline();
    LegacyCommand legacy = command == null ? null : command.legacy;
    List<String> lines = new ArrayList<>();
    List<String> explanation = problem.getMessage().lines().toList();
    if (headline != null) {
      lines.addAll(headline.lines().toList());
      if (!failure.isUsageError()) {
        explanation.stream().filter(line -> !headline.endsWith(line)).forEach(lines::add);
      }
    } else if (legacy != null && problem.startd().isPresent()) {
      String startd = problem.startd().get();
      lines.add("Attempt to send " + legacy.wireName() + " to startd " + startd + " failed");
      String said = problem.daemonMessage().orElse("").strip();
      if (!problem.getMessage().startsWith(said)) {
        lines.add(said);
      } else if (problem.reason() == Reason.UNREACHABLE) {
        lines.add("Failed to connect to startd " + startd);
      }
      lines.addAll(explanation);
    } else {
      lines.addAll(CommandFailure.explain("ERROR: ", problem));
    }
    return lines;
  }

  /** Reports a bug in this program in one line, with the place where it happened. */
  void printBug(Throwable fault) {
    StackTraceElement[] trace = fault.getStackTrace();
    String message =
        TerminalText.withoutKeys(
            "Internal error in condor_cod: "
                + fault
                + (trace.length == 0 ? "" : ", in " + trace[0])
                + ". Check for claims with 'condor_cod list', and please report this.");
    shell.err().remark("ERROR: " + message);
    if (json) {
      JsonObject failure = JsonObject.ok(false).put("reason", "INTERNAL").put("message", message);
      failure.put("startd", null).put("daemonMessage", null).put("claimsLeft", List.of());
      shell.out().remark(failure.toString());
    }
  }
}
