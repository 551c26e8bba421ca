package org.condorcod.internal.claim;

import java.util.List;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimRequest;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.control.JobControl;
import org.condorcod.internal.lease.Renewals;
import org.condorcod.internal.pool.SlotFinder;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.startd.StartdDirectory;
import org.jspecify.annotations.Nullable;

/** Makes handles on claims: for new claims, and for ids. */
public final class Claims {
  private final StartdDirectory startds;
  private final SlotFinder slots;
  private final JobControl control;
  private final Renewals renewals;

  public Claims(StartdDirectory startds, SlotFinder slots, JobControl control, Renewals renewals) {
    this.startds = startds;
    this.slots = slots;
    this.control = control;
    this.renewals = renewals;
  }

  public ClaimHandle request(ClaimRequest request, CallSettings settings) {
    Deadline deadline = settings.deadline();
    return granted(slots.forOne(request, deadline).claim(deadline), settings);
  }

  public List<ClaimHandle> request(ClaimRequest request, Spread spread, CallSettings settings) {
    Deadline deadline = settings.deadline();
    return new BulkRequest(spread, deadline, grant -> granted(grant, settings))
        .claimAll(slots.placement(request, spread, deadline));
  }

  public ClaimHandle granted(Grant grant, CallSettings settings) {
    return handle(ClaimLocator.justGranted(startds, grant), grant, settings);
  }

  /** The claim with this id: on a startd of the target, or else at the id's own address. */
  public ClaimHandle withId(ClaimId id, @Nullable Target target, CallSettings settings) {
    return handle(new ClaimLocator(startds, id, target), null, settings);
  }

  /** A COD claim that was seen in its startd's ads. */
  public ClaimHandle listed(ClaimInfo claim, CallSettings settings) {
    return handle(ClaimLocator.at(startds, claim.startd(), claim.id()), null, settings);
  }

  private ClaimHandle handle(ClaimLocator locator, @Nullable Grant grant, CallSettings settings) {
    return new ClaimHandle(locator, grant, control, renewals, settings);
  }
}
