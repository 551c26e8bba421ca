package org.condorcod.cli.internal.ssh;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.condorcod.cli.internal.io.BrokenPipe;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Copies one of ssh's output streams to ours. OpenSSH itself would ignore a failed write, and leave
 * the {@link StatusMark} in.
 */
final class SessionOutput {
  private final Thread thread;
  private volatile @Nullable IOException failure;

  private SessionOutput(InputStream from, Output to, Optional<StatusMark> mark) {
    thread = new Thread(() -> copy(from, to, mark), "condor_cod-ssh");
    thread.setDaemon(true);
  }

  /** The search for a mark can hold a byte back, which would stall a protocol such as rsync's. */
  static SessionOutput start(InputStream from, Output to, Optional<StatusMark> mark) {
    var output = new SessionOutput(from, to, mark);
    output.thread.start();
    return output;
  }

  /** After a failure, closing the input passes it back to the remote command. */
  private void copy(InputStream from, Output to, Optional<StatusMark> mark) {
    try (from) {
      if (mark.isPresent()) {
        mark.get().copy(from, to);
        return;
      }
      byte[] buffer = new byte[64 << 10];
      for (int count; (count = from.read(buffer)) >= 0; ) {
        to.write(buffer, 0, count);
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  /** Waits for the end. Fails if output was lost, unless its reader wanted no more. */
  void finish() throws InterruptedException {
    thread.join();
    IOException lost = failure;
    if (lost != null && !BrokenPipe.is(lost)) {
      throw new CodException(
          Reason.FILE_ERROR,
          "Cannot write the command's output: "
              + lost.getMessage()
              + ". Check where it is redirected to.",
          lost);
    }
  }
}
