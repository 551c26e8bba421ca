package org.condorcod.internal.run;

import java.time.Duration;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.startd.StartdSettings;
import org.condorcod.internal.text.Log;

/** Says why a starter ended its job or never ran it, as far as the job's owner can learn that. */
record StarterFailures(HelperJobs helpers, HelperSite site, Deadline deadline) {
  private static final Log LOG = Log.of(StarterFailures.class);
  private static final Duration LONGEST_INQUIRY = Duration.ofSeconds(20);

  CodException notStarted(String account) {
    StartdSettings settings = helpers.claims().settings(site, deadline);
    StringBuilder text =
        new StringBuilder(
            "The job could not start: its starter ended without running it."
                + " StarterLog.cod on the execute machine gives the cause.\nA job needs a local account '"
                + account
                + "' there, other than root, and room for a scratch folder.");
    settings.lackOfRoom().ifPresent(why -> text.append(" Also, ").append(why).append('.'));
    if (settings.hasContainers()) {
      text.append(" It may also need the image of its container (SINGULARITY_JOB).");
    }
    return new CodException(Reason.JOB_NOT_STARTED, text.toString());
  }

  CodException killed(String starterPid) {
    if (!starterPid.matches("[0-9]+") || !ranOutOfMemory(starterPid)) {
      return Failures.killed();
    }
    return new CodException(
            Reason.OUTCOME_UNKNOWN,
            "The job was killed because memory ran out, on its machine or under the site's limit for it.")
        .withDetail(Detail.OUT_OF_MEMORY);
  }

  private boolean ranOutOfMemory(String starterPid) {
    Deadline soon = deadline.atMost(LONGEST_INQUIRY);
    try {
      StartdSettings settings = helpers.claims().settings(site, soon);
      if (!settings.hasCgroups()) {
        return false; // Only a cgroup tells a starter of such a kill.
      }
      Script script =
          Script.named("out-of-memory.sh")
              .with("pid", starterPid)
              .with("log", settings.starterLog());
      return helpers
          .claims()
          .with(
              site,
              soon,
              (helper, within) ->
                  helpers.ask(site, helper, folder -> script.with("folder", folder).job(), within));
    } catch (CodException e) {
      LOG.debug(() -> "Cannot learn why the job was killed: " + e.getMessage());
      return false;
    }
  }
}
