package org.condorcod.stub;

/** A bug of real startds that the stub can copy, for {@link StubStartd#inject(Defect)}. */
public enum Defect {
  /**
   * The startd never signals a job, like every version since 8.9.12. Suspend says Success and the
   * job runs on; resume then makes the claim Idle, though the job still runs; deactivate and
   * release answer only when the job ends. Activating a claim in that false Idle, if the lost job
   * had a keyword, crashes the startd: see {@link StubStartd#crashes()}. This applies to jobs that
   * start while the defect is on.
   */
  LOSES_JOBS,

  /** New ids name only the host and port, with no {@code sock=}, as before 8.8.7. */
  IDS_WITHOUT_SOCK,

  /** A process listing does not tell which claim a job belongs to. For new jobs only. */
  HIDES_PROCESSES
}
