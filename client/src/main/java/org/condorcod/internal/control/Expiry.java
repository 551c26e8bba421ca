package org.condorcod.internal.control;

import java.time.Duration;
import java.util.Optional;

/**
 * How a watchdog learns that its job's lease has run out: it counts the time since it last heard of
 * a renewal, and then waits for the startd to log the expiry.
 *
 * @param log that log, if the startd keeps the same lease. Any client's renewal then keeps the job
 * @param hearsRenewals whether our renewals reach the watchdog, so that its count may decide alone
 *     where the job cannot read the log
 */
public record Expiry(Duration lease, Optional<String> log, boolean hearsRenewals) {
  private static final long MOST_EXTRA_SECONDS = 30;

  /** A renewal reaches the watchdog some time after it reaches the startd. */
  long secondsAllowed() {
    return lease.toSeconds() + 1 + Math.min(MOST_EXTRA_SECONDS, lease.toSeconds() / 20);
  }
}
