package org.condorcod.error;

/** Which case of a {@link Reason} it is, where the remedies differ. Later releases may add some. */
public enum Detail {
  /** With {@code INVALID_ID}: the file or text holds no claim id at all. */
  NO_ID,
  /** With {@code INVALID_ID}: the id's address does not tell which startd has the claim. */
  AMBIGUOUS_STARTD,
  /** With {@code AUTHENTICATION_FAILED}: a token was given, and the daemon is too old for any. */
  DAEMON_PREDATES_TOKENS,
  /** With {@code TIMEOUT}: the program was ended because it reached its time limit. */
  TIME_LIMIT,
  /**
   * With {@code JOB_NOT_STARTED}: on that startd, starting the job would kill another on its slot.
   */
  WOULD_KILL_A_JOB,
  /** With {@code OUTCOME_UNKNOWN}: the job was killed because memory ran out. */
  OUT_OF_MEMORY
}
