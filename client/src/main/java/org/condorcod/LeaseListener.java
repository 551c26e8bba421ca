package org.condorcod;

import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;

/**
 * Is told of problems with automatic renewal. It is called on the client's threads, and must not
 * block. What it throws is logged and otherwise ignored.
 */
public interface LeaseListener {
  /** A renewal failed, but the claim may well be alive. Renewal goes on. Called once an outage. */
  default void unreachable(ClaimId id, CodException cause) {}

  /** A renewal succeeded after {@link #unreachable}. */
  default void recovered(ClaimId id) {}

  /**
   * Renewal has stopped for good. The reason is {@code CLAIM_NOT_FOUND} if the startd says that the
   * claim is gone, {@code NOT_OWNER} if it is another user's, and {@code TIMEOUT} if a whole lease
   * passed with no renewal.
   */
  void gone(ClaimId id, CodException cause);
}
