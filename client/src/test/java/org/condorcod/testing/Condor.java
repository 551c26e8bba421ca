package org.condorcod.testing;

/** The versions of HTCondor that tests run against. */
public enum Condor {
  V23,
  V25;

  /** Returns the major version, such as 23. */
  public int major() {
    return Integer.parseInt(name().substring(1));
  }
}
