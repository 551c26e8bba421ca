package org.condorcod;

/** How a job is ended. */
public enum Vacate {
  /** By TERM, and by KILL if the job outlasts the client's grace period. */
  GRACEFUL,
  /** By KILL, at once. */
  FAST
}
