package org.condorcod;

/** A Unix signal that {@link RunningProgram#signal} can send. Later releases may add some. */
public enum Signal {
  /** Hang-up. */
  HUP,
  /** Interrupt, as Ctrl-C sends it. */
  INT,
  /** Quit, as Ctrl-\ sends it. */
  QUIT,
  /** Ends the process, which cannot catch it. */
  KILL,
  /** The first signal whose meaning the program chooses. */
  USR1,
  /** The second signal whose meaning the program chooses. */
  USR2,
  /** Asks the process to end. */
  TERM
}
