package org.condorcod.cli;

/** One thing that {@code condor_cod} does. {@link Verb} lists them. */
interface Subcommand {
  /** Its options and help. This has no side effects, and loads no server. */
  Syntax syntax();

  /**
   * Does the work, and returns the exit status. A {@code CodException} or {@link Failure} is
   * reported for it. Ctrl-C or TERM interrupts this thread, and the process waits for it to return.
   */
  int run(Call call);
}
