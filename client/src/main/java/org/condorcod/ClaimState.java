package org.condorcod;

/** What a claim is doing. {@link #toString()} gives HTCondor's spelling, such as {@code Idle}. */
public enum ClaimState {
  /** It has no job. */
  IDLE("Idle"),
  /** Its job runs. */
  RUNNING("Running"),
  /** Its job is stopped. */
  SUSPENDED("Suspended"),
  /** Its job has been asked to end. */
  VACATING("Vacating"),
  /** Its job is being killed. */
  KILLING("Killing"),
  /** The startd no longer has it. */
  GONE("Gone"),
  /** The startd names a state that this release does not know. */
  UNKNOWN("Unknown");

  private final String spelling;

  ClaimState(String spelling) {
    this.spelling = spelling;
  }

  @Override
  public String toString() {
    return spelling;
  }
}
