package org.condorcod.internal.control;

import java.util.Optional;
import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.helper.HelperClaim;
import org.condorcod.internal.helper.HelperClaims;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.CondorVersion;

/**
 * Whether a startd passes commands on to a COD job. From 8.9.12 to 25.14 it does not: it forgets
 * the job's starter as soon as it has launched it (cod_mgr.cpp). A later release of any series is
 * probed.
 */
public final class JobControlCheck {
  private static final int PROBES = 3;

  private final HelperClaims helpers;

  /** The result for each run of a startd that was probed. */
  private final BoundedCache<Boolean> probed = new BoundedCache<>();

  public JobControlCheck(HelperClaims helpers) {
    this.helpers = helpers;
  }

  /**
   * Whether the startd controls its jobs, as far as a slot's ad tells; empty if it does not tell.
   */
  public static Optional<Boolean> advertisedSupport(ClassAd slot) {
    CondorVersion version = CondorVersion.of(slot);
    Optional<Boolean> stated = slot.bool(ClaimSnapshot.JOB_CONTROL_ATTRIBUTE);
    if (stated.isPresent() || version.predatesAnyFix()) {
      return Optional.of(stated.orElse(version.isBefore(8, 9, 12)));
    }
    return Optional.empty();
  }

  /** Whether the slot's ad is enough to show that the startd controls its jobs. */
  public static boolean isEvident(ClaimSnapshot seen) {
    return seen.isEnding() || advertisedSupport(seen.slot()).orElse(false);
  }

  /** Whether the startd controls its jobs, where that is not evident. */
  public boolean isSupported(HelperSite site, Deadline deadline) {
    ClaimSnapshot seen = site.claim();
    if (seen.isFalselyIdle() || advertisedSupport(seen.slot()).isPresent()) {
      return false;
    }
    Boolean supported = probed.get(seen.startdRun());
    if (supported == null) {
      supported = helpers.with(site, deadline, (helper, within) -> probe(site, helper, within));
      probed.put(seen.startdRun(), supported);
    }
    return supported;
  }

  /**
   * Suspends and resumes a job of our own. A faulty startd then calls its claim Idle, which is
   * harmless here: the job has no keyword and ends soon, and then the claim is released.
   */
  private boolean probe(HelperSite site, HelperClaim helper, Deadline deadline) {
    double seconds = 0.25;
    for (int i = 0; i < PROBES; i++, seconds *= 4) {
      helper.start(Job.command("/bin/sh", "-c", "sleep " + seconds).build(), deadline);
      Optional<Boolean> supported = suspendAndResume(helper, deadline);
      helper.awaitEnd(deadline);
      if (supported.isPresent()) {
        return supported.get();
      }
    }
    throw helpers.noAnswer(site, deadline);
  }

  /** Whether the startd got it right. Empty if the job ended too soon to tell. */
  private static Optional<Boolean> suspendAndResume(HelperClaim helper, Deadline deadline) {
    try {
      helper.send(CaCommand.CA_SUSPEND_CLAIM, deadline);
      helper.send(CaCommand.CA_RESUME_CLAIM, deadline);
    } catch (CodException e) {
      if (e.reason() == Reason.WRONG_STATE) {
        return Optional.empty();
      }
      throw e;
    }
    return helper
        .query(deadline)
        .filter(now -> now.claim().hasJob())
        .map(now -> !now.isFalselyIdle());
  }
}
