package org.condorcod.internal.control;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Duration;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.helper.SshSession;
import org.condorcod.internal.helper.SshdStreams;
import org.condorcod.internal.starter.StarterClient;
import org.condorcod.internal.text.Log;

/** Ends a job through its own sshd, where no helper job can start or none can see the job. */
record SshEnding(HelperJobs helpers, HelperSite site, Deadline deadline) {
  private static final Log LOG = Log.of(SshEnding.class);

  /** Returns whether the job was told to end. Nothing names its starter, so each one is tried. */
  boolean end(Duration grace) {
    Script script =
        Script.named("end-by-ssh.sh")
            .with("claim", site.id().sequence())
            .with("key", Script.keyOf(site.id()))
            .with("grace", grace.toMillis() / 10);
    Deadline search = deadline.half();
    return helpers
        .possibleStarters(site, deadline)
        .takeWhile(address -> !search.expired())
        .anyMatch(
            address ->
                endAt(new StarterClient(site.startd().connector(), address), script, search));
  }

  private boolean endAt(StarterClient starter, Script script, Deadline search) {
    boolean isOurs = false;
    try (var session =
        SshSession.open(
            SshdStreams.start(starter, search), script, "found", deadline.remaining())) {
      isOurs = true;
      session.ask("end\n".getBytes(US_ASCII), new byte[0], 0);
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED) {
        throw e;
      }
      // The session may also end with its job.
      LOG.debug(() -> "SSH to " + starter.address() + ": " + e.getMessage());
    }
    return isOurs;
  }
}
