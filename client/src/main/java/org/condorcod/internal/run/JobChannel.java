package org.condorcod.internal.run;

import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;

/**
 * The folder of a running {@code run-job.sh}, however it is reached. Each call is safe to repeat.
 */
interface JobChannel extends AutoCloseable {
  /** The sizes of these files, taken in this order. */
  long[] sizes(List<String> files, Deadline deadline);

  /** Up to {@code count} bytes. */
  byte[] read(String file, long offset, int count, Deadline deadline);

  /** Raises a flag, as {@code flags.sh} defines it. */
  void raise(String flag, Deadline deadline);

  /** Puts a file there. Returns false if only the job's status can tell whether it has arrived. */
  boolean deliver(String file, byte[] bytes, Deadline deadline);

  @Override
  void close();

  /** The failure for files that the job has removed. */
  static CodException filesGone() {
    return new CodException(
        Reason.FILE_ERROR, "The files that hold the job's output and status have been removed.");
  }
}
