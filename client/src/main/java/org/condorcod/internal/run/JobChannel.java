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

  /** Raises a flag, as {@code flags.sh} defines it. Returns false if the job has no such flag. */
  boolean raise(String flag, Deadline deadline);

  /** Puts a file with one word there. Returns false if there is no way to. */
  boolean tell(String file, String word);

  /** Puts a file there, which is one of many. It fails on silence, however long it takes in all. */
  void send(String file, byte[] bytes);

  /** How many bytes to {@link #send} at a time. */
  int pieceBytes();

  /** Lets go of what it keeps open for sending. */
  void stopSending();

  @Override
  void close();

  /** The failure for files that the job has removed. */
  static CodException filesGone() {
    return new CodException(
        Reason.FILE_ERROR, "The files that hold the job's output and status have been removed.");
  }
}
