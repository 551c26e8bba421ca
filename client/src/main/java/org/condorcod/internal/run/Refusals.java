package org.condorcod.internal.run;

import java.util.Objects;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.run.RunProtocol.Refusal;
import org.condorcod.internal.text.RemotePaths;

/** Says why a script has not started a program. */
final class Refusals {
  private Refusals() {}

  static CodException of(RunPlan plan, StatusLog status) {
    return new CodException(
        Reason.JOB_NOT_STARTED, "The job could not start: " + explain(plan, status));
  }

  private static String explain(RunPlan plan, StatusLog status) {
    String name = "'" + plan.program.command().get(0) + "'";
    String notes = String.join("\n", status.notes);
    return switch (Objects.requireNonNullElse(status.refusal, Refusal.UPLOAD)) {
      case NO_FOLDER ->
          "the execute machine has no folder "
              + plan.attachedTo()
                  .map(DetachedFolder::workingFolder)
                  .orElse(RemotePaths.of(plan.program.folder()))
              + " that it may enter.";
      case NO_PROGRAM ->
          "the execute machine has no program "
              + name
              + "."
              + (plan.program.command().size() == 1 && name.contains(" ")
                  ? " To run a line of shell, put sh -c before it."
                  : "");
      case NO_PERMISSION -> name + " is not a file that its account may execute.";
      case NO_INTERPRETER ->
          "the #! line of "
              + name
              + " names '"
              + notes
              + "', which the execute machine cannot run.";
      case LINE_ENDS ->
          name + " has Windows line ends (CRLF), which spoil its #! line. Save it with LF.";
      case NO_HOME ->
          "a detached job needs a home on the execute machine that it can write to, and that outlasts the job. "
              + (notes.isEmpty() ? "Its account has none." : notes + " is not that.");
      case NOT_FETCHED ->
          "the results of this claim's earlier job are still in "
              + notes
              + ". Use a new claim, and attach to this one.";
      case UPLOAD ->
          ("its files could not be written to its "
                  + (plan.isDetached() ? "home" : "scratch")
                  + " folder. Is the disk full?\n"
                  + notes)
              .strip();
    };
  }
}
