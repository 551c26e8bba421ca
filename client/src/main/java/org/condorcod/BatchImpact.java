package org.condorcod;

/** What a COD job on a slot does to batch work while it runs. An idle claim does none of this. */
public enum BatchImpact {
  /** No batch job is disturbed. The slot takes no new one. */
  NONE,
  /** The slot is partitionable, so no new batch job starts on its machine. Running ones go on. */
  CLOSES_MACHINE,
  /** The slot's batch job is suspended. */
  SUSPENDS_JOB,
  /** As {@link #CLOSES_MACHINE}, and the running batch jobs must share their cores. */
  CROWDS_JOBS
}
