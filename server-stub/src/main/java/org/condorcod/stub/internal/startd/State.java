package org.condorcod.stub.internal.startd;

/** The states of a claim. */
public enum State {
  IDLE("Idle"),
  RUNNING("Running"),
  SUSPENDED("Suspended"),
  VACATING("Vacating"),
  KILLING("Killing");

  private final String spelling;

  State(String spelling) {
    this.spelling = spelling;
  }

  /** Whether a claim in this state keeps the slot's batch job suspended. */
  boolean usesSlot() {
    return this != IDLE && this != SUSPENDED;
  }

  @Override
  public String toString() {
    return spelling;
  }
}
