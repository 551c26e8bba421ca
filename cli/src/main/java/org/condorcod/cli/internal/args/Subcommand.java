package org.condorcod.cli.internal.args;

/** One thing that {@code condor_cod} does. */
public interface Subcommand {
  /** Its options and help. This has no side effects, and loads no server. */
  Syntax syntax();

  /**
   * Does the work, and returns the exit status. A {@code CodException} or {@link CommandFailure} is
   * reported for it. Ctrl-C or TERM interrupts this thread, and the process waits for it to return.
   */
  int run(Invocation call);
}
