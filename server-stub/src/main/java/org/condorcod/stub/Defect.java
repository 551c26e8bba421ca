package org.condorcod.stub;

/** Something that is wrong with real startds, and with the stub from when it is told so. */
public enum Defect {
  /**
   * The startd never signals a job, as is so since 8.9.12. Suspend says Success and the job runs
   * on; resume then makes the claim Idle, though the job still runs; deactivate and release answer
   * only when the job ends. Activating a claim in that false Idle, if the lost job had a keyword,
   * crashes the startd: see {@link StubStartd#crashes()}. It holds for jobs started while it is on.
   */
  LOSES_JOBS,

  /** New ids name only the host and port, with no {@code sock=}, as before 8.8.7. */
  IDS_WITHOUT_SOCK,

  /** A process listing does not tell which claim a job belongs to. It holds for new jobs. */
  HIDES_PROCESSES
}
