package org.condorcod.internal.control;

import org.condorcod.internal.pool.ClaimRequester;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.StartdDirectory;
import org.condorcod.internal.wire.Deadline;

/** Controls jobs through second claims, where their startd cannot. Thread-safe. */
public final class JobControl {
  private final StartdDirectory startds;
  private final ClaimRequester requester;
  private final JobControlCheck check = new JobControlCheck();

  public JobControl(StartdDirectory startds, ClaimRequester requester) {
    this.startds = startds;
    this.requester = requester;
  }

  /** Whether the startd passes commands on to the job. It may take a second claim to find out. */
  public boolean isSupported(
      ClaimLocator job, ClaimSnapshot seen, CallSettings settings, Deadline deadline) {
    return check.isSupported(helpers(settings), job.startd(deadline), seen, deadline);
  }

  public JobSignaller signaller(
      ClaimLocator job, ClaimSnapshot seen, CallSettings settings, Deadline deadline) {
    return new JobSignaller(helpers(settings), settings, job, seen, deadline);
  }

  SecondClaim.Source helpers(CallSettings settings) {
    return new SecondClaim.Source(startds, requester, settings);
  }
}
