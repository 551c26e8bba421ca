package org.condorcod.internal.claim;

import java.util.List;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimRequest;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.control.JobControl;
import org.condorcod.internal.lease.Renewals;
import org.condorcod.internal.pool.ClaimRequester;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.startd.StartdDirectory;
import org.jspecify.annotations.Nullable;

/** Makes handles on claims: for new claims, and for ids. */
public final class Claims {
  private final StartdDirectory startds;
  private final ClaimRequester requester;
  private final JobControl control;
  private final Renewals renewals;

  public Claims(
      StartdDirectory startds, ClaimRequester requester, JobControl control, Renewals renewals) {
    this.startds = startds;
    this.requester = requester;
    this.control = control;
    this.renewals = renewals;
  }

  public ClaimHandle request(ClaimRequest request, CallSettings settings) {
    return granted(requester.request(request, settings.deadline()), settings);
  }

  public List<ClaimHandle> request(ClaimRequest request, Spread spread, CallSettings settings) {
    return new BulkRequest(
            requester, request, spread, settings.deadline(), grant -> granted(grant, settings))
        .claimAll();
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
