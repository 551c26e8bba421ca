package org.condorcod.cli.internal.io;

import java.io.OutputStream;

/** Where jobs' output goes, for a caller that keeps it apart from the command's own. */
public interface JobStreams {
  /**
   * The stream for one output of one job.
   *
   * @param line the line of {@code --each} whose task it is, or else 0
   * @param descriptor {@link Output#STDOUT} or {@link Output#STDERR}
   */
  OutputStream of(int line, int descriptor);
}
