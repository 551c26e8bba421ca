package org.condorcod.internal.control;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.helper.HelperClaims;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.SlotUse;

/** Refuses an activation whose starter would kill another job of its slot. Thread-safe. */
public final class ActivationGuard {
  private final HelperClaims helpers;

  /** The slots on which one of our threads is starting a job, which the startd may not show yet. */
  private final Set<Object> starting = ConcurrentHashMap.newKeySet();

  ActivationGuard(HelperClaims helpers) {
    this.helpers = helpers;
  }

  /** Sends the activation if that is safe, and returns its reply. */
  public ClassAd ifSafe(HelperSite site, Deadline deadline, Supplier<ClassAd> activation) {
    if (!SlotUse.isShared(site.claim().slot())
        || !helpers.settings(site, deadline).startersKillEachOther()) {
      return activation.get();
    }
    Object slot = List.of(site.claim().startdRun(), site.claim().claim().slot());
    if (!starting.add(slot)) {
      throw refusal(site, "another COD job");
    }
    try {
      checkSlot(site, deadline);
      return activation.get();
    } finally {
      starting.remove(slot);
    }
  }

  private static void checkSlot(HelperSite site, Deadline deadline) {
    SlotQuery query = SlotQuery.of(SlotUse.named(site.claim().claim().slot()), "");
    for (ClassAd slot : site.startd().slots(query, deadline)) {
      if (SlotUse.hasBatchClaim(slot)) {
        throw refusal(site, "the batch job");
      }
      for (ClaimSnapshot other : ClaimSnapshot.allOn(slot, site.startd().address())) {
        if (other.claim().hasJob() && other.claim().id().sequence() != site.id().sequence()) {
          throw refusal(site, "another COD job");
        }
      }
    }
  }

  private static CodException refusal(HelperSite site, String victim) {
    return site.startd()
        .failure(
            Reason.JOB_NOT_STARTED,
            "The job was not started, because it would kill "
                + victim
                + " on "
                + site.claim().claim().slot()
                + ": that startd has CGROUP_ALL_DAEMONS.\nClaim a free slot, or have its administrator"
                + " set `STARTD.CGROUP_ALL_DAEMONS = false`.")
        .withDetail(Detail.WOULD_KILL_A_JOB);
  }
}
