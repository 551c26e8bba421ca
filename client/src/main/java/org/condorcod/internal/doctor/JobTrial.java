package org.condorcod.internal.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.condorcod.Finding.Step.JOB;
import static org.condorcod.internal.doctor.Findings.ok;
import static org.condorcod.internal.doctor.Findings.problem;
import static org.condorcod.internal.doctor.Findings.warning;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.condorcod.Finding;
import org.condorcod.Program;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.run.ProgramRunner;
import org.condorcod.internal.run.RunningCopy;

/** Runs a brief job, to see its account, whether its output comes back, and whether it obeys. */
record JobTrial(ProgramRunner runner, ClaimHandle claim, List<Finding> findings) {
  /** It ends by itself, in case nothing can end it. */
  private static final List<String> COMMAND = List.of("/bin/sh", "-c", "id -un; exec sleep 20");

  private static final Duration TIME_FOR_OUTPUT = Duration.ofSeconds(10);

  void run() {
    var output = new ByteArrayOutputStream();
    RunningCopy job =
        runner.start(
            claim,
            Program.of(COMMAND)
                .inScratchFolder()
                .relayingTo(output, OutputStream.nullOutputStream()));
    try {
      if (job.isObserved()) {
        Polling.until(Deadline.after(TIME_FOR_OUTPUT), () -> output.toString(UTF_8).contains("\n"));
      }
      reportOutput(output.toString(UTF_8).strip(), claim.starter().isPresent());
      trySignals();
    } finally {
      RunningCopy.stopAll(List.of(job));
    }
  }

  private void reportOutput(String account, boolean throughStarter) {
    String advice =
        "For output from any folder, leave ENABLE_PEEK_JOB on, and let READ commands authenticate"
            + " and encrypt. Without a shared port, second claims must be allowed too.";
    if (account.isEmpty()) {
      findings.add(
          warning(JOB, "No output came back from a job, so its account is unknown.", advice));
      return;
    }
    findings.add(ok(JOB, "A job ran as the account '" + account + "'."));
    findings.add(
        throughStarter
            ? ok(JOB, "Its output came back through its starter, with no shared folder.")
            : warning(JOB, "Its output came back, but only through a shared folder.", advice));
  }

  private void trySignals() {
    try {
      claim.commands().suspend();
      claim.commands().resume();
      findings.add(ok(JOB, "It was suspended and resumed."));
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED) {
        throw e;
      }
      findings.add(
          problem(
              JOB,
              "It could not be signalled. " + e.getMessage().lines().findFirst().orElse(""),
              "Run only jobs that end by themselves, or signal them on the machine."));
    }
  }
}
