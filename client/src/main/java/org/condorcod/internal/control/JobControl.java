package org.condorcod.internal.control;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.Job;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.startd.ClaimLocator;

/** Decides where a job needs our help to be controlled, and provides it. Thread-safe. */
public final class JobControl {
  private final HelperJobs helpers;
  private final JobControlCheck check;

  public JobControl(HelperJobs helpers) {
    this.helpers = helpers;
    this.check = new JobControlCheck(helpers.claims());
  }

  /** Whether the startd passes commands on to the job. It may take a second claim to find out. */
  public boolean isSupported(HelperSite site, Deadline deadline) {
    return check.isSupported(site, deadline);
  }

  public JobSignaller signaller(HelperSite site, ClaimLocator locator, Deadline deadline) {
    return new JobSignaller(helpers, site, locator, deadline);
  }

  /** The job, with a watchdog where the startd cannot end it and renewals can reach it. */
  public Job withWatchdog(Job job, HelperSite site, Optional<Duration> lease, Deadline deadline) {
    if (JobControlCheck.isEvident(site.claim()) || site.obstacle().isPresent()) {
      return job;
    }
    Optional<Duration> kept =
        lease.filter(length -> helpers.claims().areDependable(site, deadline));
    return new Watchdog(site.claim(), kept).addTo(job);
  }
}
