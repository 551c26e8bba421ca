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
import java.util.Optional;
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
  private static final String SCRIPT =
      "echo \"$(id -un) $(test -r \"$0\" && echo +)\"; exec sleep 20";

  private static final Duration TIME_FOR_OUTPUT = Duration.ofSeconds(10);

  /**
   * @param hasWatchdog whether leases there depend on a watchdog, and so on the startd's log
   */
  void run(boolean hasWatchdog, Optional<String> log) {
    var output = new ByteArrayOutputStream();
    RunningCopy job =
        runner.start(
            claim,
            Program.of("/bin/sh", "-c", SCRIPT, log.orElse(""))
                .inScratchFolder()
                .relayingTo(output, OutputStream.nullOutputStream()));
    try {
      if (job.isObserved()) {
        Polling.until(Deadline.after(TIME_FOR_OUTPUT), () -> output.toString(UTF_8).contains("\n"));
      }
      String line = output.toString(UTF_8).strip();
      reportOutput(line.replaceFirst(" \\+$", ""), claim.starter().isPresent());
      if (hasWatchdog && !line.isEmpty()) {
        reportLog(line.endsWith(" +"), log);
      }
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

  private void reportLog(boolean readable, Optional<String> log) {
    findings.add(
        readable
            ? ok(JOB, "It can read the startd's log, so any client's renewal keeps a job alive.")
            : warning(
                JOB,
                "It cannot read the startd's log. So only this client's renewals keep a job with a lease alive:"
                    + " one that only htcondor.Claim or release 1.0.0 renews is killed.",
                "Renew with this client, or have the administrator let jobs read "
                    + log.orElse("a file that STARTD_LOG names")
                    + ". Its mode, a container or MOUNT_UNDER_SCRATCH can hide it."));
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
