package org.condorcod.internal.pool;

import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.startd.ActivationAd;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.ClaimLabel;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.CondorVersion;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.startd.StartdDirectory;
import org.condorcod.internal.text.Log;

/**
 * Shows other clients that a new claim counts for several cores. Only an activation can set a
 * {@link ClaimLabel}, so this runs a job that ends at once.
 */
final class CoreLabel {
  private static final Log LOG = Log.of(CoreLabel.class);

  private CoreLabel() {}

  /** Whether the label can matter to others, and its job would suspend no batch job. */
  static boolean isUseful(Grant grant) {
    return grant.cpus() > 1 && grant.slot().freeCpus() > 1;
  }

  /**
   * Returns the grant with its slot as it is afterwards, when the claims that were just ahead of it
   * have their labels too. It does not fail, as that would lose the claim.
   */
  static Grant put(StartdDirectory startds, Grant grant, Deadline deadline) {
    StartdClient startd = startds.client(grant.startd());
    ClaimLocator locator = ClaimLocator.at(startds, grant.startd(), grant.id());
    Job job = Job.command("/bin/true").build();
    try {
      ClassAd.Builder ad =
          ActivationAd.adFor(job, startd.user(deadline), CondorVersion.of(grant.toAd()));
      new ClaimLabel("")
          .next(job.ad(), "", grant.cpus())
          .ifPresent(label -> ad.set(ClaimLabel.ATTRIBUTE, label));
      startd.call(CaCommand.CA_ACTIVATE_CLAIM.on(grant.id(), ad), deadline);
      Polling.until(deadline, () -> !locator.hasJob(deadline));
      return locator.slot(deadline).map(grant::withSlot).orElse(grant);
    } catch (CodException e) {
      LOG.warn("Other clients may count claim " + grant.id() + " as one core. " + e.getMessage());
      return grant;
    }
  }
}
