package org.condorcod.internal.claim;

import org.condorcod.Job;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.text.Log;

/** Checks a keyword job against the startd's settings, since a bad one fails without a word. */
record KeywordJobs(StartdClient startd, Deadline deadline) {
  private static final Log LOG = Log.of(KeywordJobs.class);
  private static final int VANILLA = 5;

  /** The job, in the vanilla universe if its keyword names none (jic_local_config.cpp). */
  Job complete(Job job) {
    if (job.keyword().isEmpty()) {
      return job;
    } else if (!isDefined(job, "Cmd", "Executable")) {
      warn(job, "Cmd");
      return job;
    } else if (!isDefined(job, "Iwd", "InitialDir")) {
      warn(job, "Iwd");
    }
    return isDefined(job, "JobUniverse", "Universe")
        ? job
        : job.toBuilder().set("JobUniverse", Expr.of(VANILLA)).build();
  }

  private boolean isDefined(Job job, String attribute, String otherName) {
    String prefix = job.keyword().orElseThrow() + "_";
    try {
      return job.ad().has(attribute)
          || startd.setting(prefix + attribute, deadline.half()).isPresent()
          || startd.setting(prefix + otherName, deadline.half()).isPresent();
    } catch (CodException e) {
      LOG.debug(() -> "The startd does not show its settings: " + e.getMessage());
      return true;
    }
  }

  private static void warn(Job job, String attribute) {
    String setting = job.keyword().orElseThrow() + "_" + attribute;
    LOG.warn("The startd has no setting " + setting + ", so the job will probably not start.");
  }
}
