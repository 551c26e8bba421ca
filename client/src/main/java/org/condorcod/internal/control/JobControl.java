package org.condorcod.internal.control;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.Job;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.StartdSettings;
import org.condorcod.internal.text.Log;

/** Decides where a job needs our help to be controlled, and provides it. Thread-safe. */
public final class JobControl {
  private static final Log LOG = Log.of(JobControl.class);

  private final HelperJobs helpers;
  private final ActivationGuard guard;
  private final JobControlCheck check;

  public JobControl(HelperJobs helpers) {
    this.helpers = helpers;
    this.guard = new ActivationGuard(helpers.claims());
    this.check = new JobControlCheck(helpers.claims());
  }

  /** Whether the startd passes commands on to the job. It may take a second claim to find out. */
  public boolean isSupported(HelperSite site, Deadline deadline) {
    return check.isSupported(site, deadline);
  }

  public ActivationGuard guard() {
    return guard;
  }

  public JobSignaller signaller(HelperSite site, ClaimLocator locator, Deadline deadline) {
    return new JobSignaller(helpers, site, locator, deadline);
  }

  /** The job, with a watchdog where the startd cannot end it. */
  public Job withWatchdog(Job job, HelperSite site, Optional<Duration> lease, Deadline deadline) {
    if (JobControlCheck.isEvident(site.claim()) || site.obstacle().isPresent()) {
      return job;
    }
    StartdSettings settings = helpers.claims().settings(site, deadline);
    settings
        .separationOfJobs()
        .ifPresent(
            why ->
                LOG.warn(
                    "This job may not be suspended, and ending it may need an sshd on its machine: "
                        + why
                        + ". A lease ends it only if it can read the startd's log."));
    Optional<Expiry> kept =
        lease.map(
            length ->
                new Expiry(length, settings.log(), helpers.claims().areDependable(site, deadline)));
    return new Watchdog(site.claim(), kept).addTo(job);
  }
}
