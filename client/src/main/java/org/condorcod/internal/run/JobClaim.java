package org.condorcod.internal.run;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.internal.startd.CallSettings;

/** What it takes from a claim to follow its job to the end. */
interface JobClaim {
  CallSettings settings();

  /** How long the job outlives a client that it does not hear from. */
  Duration lease();

  /** Asks the startd. It is {@code CLAIM_NOT_FOUND} if the claim has gone. */
  boolean hasJob();

  /** False if the startd does not tell at once. */
  boolean isSuspended();

  /** Why the claim has gone, if that has been noticed. */
  Optional<CodException> loss();

  /** Has the startd or a helper job end the job, if there still is one. */
  void endJob(Vacate how);

  /** The failure of a job that has gone with no status, with its cause if that can be learned. */
  CodException killed();
}
