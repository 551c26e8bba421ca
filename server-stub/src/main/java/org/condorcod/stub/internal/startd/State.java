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

  @Override
  public String toString() {
    return spelling;
  }
}
