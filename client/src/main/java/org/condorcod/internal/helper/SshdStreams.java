package org.condorcod.internal.helper;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.starter.StarterClient;

/** An sshd that a job's starter has started, and the streams to it. */
public record SshdStreams(StarterClient.Sshd started, InputStream input, OutputStream output) {
  /** Has the starter start an sshd in its job. */
  public static SshdStreams start(StarterClient starter, Deadline deadline) {
    List<StarterClient.Sshd> started = new ArrayList<>();
    try {
      Polling.until(deadline, () -> starter.startSshd(deadline).map(started::add).orElse(false));
    } catch (CodException e) {
      throw explain(e);
    }
    if (started.isEmpty()) {
      throw new CodException(
          Reason.TIMEOUT, "The job's starter did not get ready for SSH in time.");
    }
    return over(started.get(0));
  }

  private static CodException explain(CodException failure) {
    if (failure.reason() == Reason.REFUSED) {
      String words = failure.daemonMessage().orElse("");
      return new CodException(
              Reason.UNSUPPORTED,
              "The execute machine cannot start sshd in the job: "
                  + words
                  + "\nIt needs OpenSSH's server installed, and ENABLE_SSH_TO_JOB left on.")
          .withDaemonMessage(words);
    }
    return failure.reason() != Reason.CONNECTION_LOST
        ? failure
        : failure.withNote(
            "A starter hangs up like this if the job's ad does not name you as its User.");
  }

  private static SshdStreams over(StarterClient.Sshd sshd) {
    Socket socket = sshd.socket().socket().socket();
    try {
      socket.setSoTimeout(0);
      InputStream input = new SequenceInputStream(sshd.socket().unread(), socket.getInputStream());
      return new SshdStreams(sshd, input, socket.getOutputStream());
    } catch (IOException e) {
      close(sshd);
      throw new CodException(
          Reason.CONNECTION_LOST, "The connection to sshd broke: " + e.getMessage(), e);
    }
  }

  public void close() {
    close(started);
  }

  private static void close(StarterClient.Sshd sshd) {
    try {
      sshd.socket().socket().close();
    } catch (IOException ignored) {
      // The descriptor is freed all the same.
    }
  }
}
