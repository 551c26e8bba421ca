package org.condorcod.testing;

/** Finds the starters of a pool's jobs. */
public final class Starters {
  private Starters() {}

  /** Returns the starter from which a job's process descends. */
  public static ProcessHandle above(ProcessHandle process) {
    ProcessHandle ancestor = process;
    while (!ancestor.info().command().orElse("").endsWith("/condor_starter")) {
      ancestor = ancestor.parent().orElseThrow();
    }
    return ancestor;
  }
}
