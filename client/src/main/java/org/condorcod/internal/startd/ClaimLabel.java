package org.condorcod.internal.startd;

import org.condorcod.id.ClaimId;

/**
 * A mark on a claim that any process can read in the slot's ad. It travels as the job's {@code
 * AccountingGroup}, which a startd publishes for a COD claim and otherwise ignores (claim.cpp). It
 * stays until a later job sets another.
 */
public final class ClaimLabel {
  public static final String ATTRIBUTE = "AccountingGroup";

  /** The job has a watchdog, which must be told of each renewal. */
  public static final String LEASE = "condor_cod.lease";

  /** The claim runs one of our helper jobs. */
  public static final String HELPER = "condor_cod.helper";

  private ClaimLabel() {}

  /** The label of a helper that runs while the resumed job of that claim does. */
  public static String standInFor(ClaimId claim) {
    return HELPER + ".stand-in." + claim.sequence();
  }
}
