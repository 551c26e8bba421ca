package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.Job;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.helper.SshSession;
import org.condorcod.internal.helper.SshdStreams;
import org.condorcod.internal.starter.StarterClient;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * Puts files into a job's folder, through {@code receive.sh}: in an SSH session, or else as a
 * helper job. A file that breaks off goes on at the size that the job reports. Thread-safe.
 */
final class JobSender {
  /** Where {@code receive.sh} keeps its last answer. */
  static final String RECEIPT = "received";

  private static final Log LOG = Log.of(JobSender.class);

  /** Each piece costs the job some processes, and us its size in memory. */
  private static final int SSH_PIECE_BYTES = 4 << 20;

  private static final int MOST_LOGIN_FAILURES = 2;
  private static final int MOST_FRUITLESS_TRIES = 2;

  private enum Way {
    SSH,
    HELPER
  }

  private final StarterClient starter;
  private final String folder;
  private final HelperJobs helpers;
  private final HelperSite site;
  private volatile @Nullable SshSession session;
  private int loginFailures;

  /** The last file, if it is not known to have arrived. */
  private String unfinished = "";

  JobSender(StarterClient starter, String folder, HelperJobs helpers, HelperSite site) {
    this.starter = starter;
    this.folder = folder;
    this.helpers = helpers;
    this.site = site;
  }

  /** One word is not worth a login. Returns false if there is no way to send it. */
  synchronized boolean tell(String file, String word) {
    try {
      send(file, (word + "\n").getBytes(US_ASCII), session != null);
      return true;
    } catch (CodException e) {
      if (Failures.mayPass(e) || e.reason() == Reason.CANCELLED) {
        throw e;
      }
      LOG.debug(() -> "Cannot send " + file + ": " + e.getMessage());
      return false;
    }
  }

  synchronized void send(String file, byte[] bytes) {
    send(file, bytes, loginFailures < MOST_LOGIN_FAILURES);
  }

  int pieceBytes() {
    return session != null ? SSH_PIECE_BYTES : Script.PAYLOAD_BYTES;
  }

  /** An open session keeps the claim Running. */
  void closeSession() {
    SshSession open = session;
    session = null;
    if (open != null) {
      open.close();
    }
  }

  private void send(String file, byte[] bytes, boolean sshFirst) {
    List<CodException> failures = new ArrayList<>();
    for (Way way : sshFirst ? List.of(Way.SSH, Way.HELPER) : List.of(Way.HELPER, Way.SSH)) {
      try {
        sendBy(way, file, bytes);
        return;
      } catch (CodException e) {
        if (e.reason() == Reason.CANCELLED) {
          throw e;
        }
        LOG.debug(() -> "Cannot send " + file + " by " + way + ": " + e.getMessage());
        failures.add(e);
      }
    }
    throw failures.stream().filter(Failures::mayPass).findFirst().orElse(noWay(failures));
  }

  private void sendBy(Way way, String file, byte[] bytes) {
    int sent = file.equals(unfinished) ? Math.max(0, reported(file, bytes)) : 0;
    unfinished = file;
    for (int fruitless = 0; fruitless < MOST_FRUITLESS_TRIES; ) {
      int now = way == Way.SSH ? bySsh(file, bytes, sent) : byHelper(file, bytes, sent);
      if (now == bytes.length) {
        unfinished = "";
        return;
      }
      fruitless += now > sent ? 0 : 1;
      sent = Math.max(0, now);
    }
    throw new CodException(
        Reason.JOB_CONTROL_FAILED,
        way == Way.SSH
            ? "An SSH session could not write to the job's scratch folder. Its disk may be full."
            : "A helper job could not write to the job's scratch folder. Its disk may be full, or"
                + " jobs there may be hidden from one another.");
  }

  private int bySsh(String file, byte[] bytes, int offset) {
    SshSession open = session;
    open = open != null ? open : logIn();
    int size = -1;
    try {
      int count = bytes.length - offset;
      size = sizeIn(open.ask(header(file, bytes, offset, count), bytes, offset), file, bytes);
      return size;
    } finally {
      if (size != bytes.length) {
        closeSession(); // The receiver has lost its place in the stream.
      }
    }
  }

  private SshSession logIn() {
    Duration timeout = site.settings().timeout();
    try {
      SshdStreams sshd = SshdStreams.start(starter, site.settings().deadline());
      SshSession opened = SshSession.open(sshd, receiver("input"), "ready " + folder, timeout);
      session = opened;
      loginFailures = 0;
      return opened;
    } catch (CodException e) {
      loginFailures += e.reason() == Reason.UNSUPPORTED ? MOST_LOGIN_FAILURES : 1;
      throw e;
    }
  }

  private int byHelper(String file, byte[] bytes, int offset) {
    if (site.obstacle().isPresent()) {
      throw new CodException(
          Reason.UNSUPPORTED, "No helper job can run there: " + site.obstacle().get() + ".");
    }
    int count = Math.min(bytes.length - offset, Script.PAYLOAD_BYTES);
    var payload = new ByteArrayOutputStream(count + 100);
    payload.writeBytes(header(file, bytes, offset, count));
    payload.write(bytes, offset, count);
    Job job = Script.carrying(receiver("ad").job(), Script.DATA, payload.toByteArray()).build();
    helpers.run(site, job, site.settings().deadline());
    return reported(file, bytes);
  }

  private Script receiver(String source) {
    return Script.named("receive.sh").with("folder", folder).with("source", source);
  }

  private int reported(String file, byte[] bytes) {
    byte[] receipt =
        starter
            .read(folder + "/" + RECEIPT, 0, 200, site.settings().deadline())
            .orElseThrow(JobChannel::filesGone);
    return sizeIn(new String(receipt, US_ASCII), file, bytes);
  }

  private static byte[] header(String file, byte[] bytes, int offset, int count) {
    return (file + " " + bytes.length + " " + offset + " " + count + "\n").getBytes(US_ASCII);
  }

  /** How much of the file has arrived, by that answer. Negative if the answer does not say. */
  static int sizeIn(String answer, String file, byte[] bytes) {
    String start = RECEIPT + " " + file + " ";
    if (!answer.startsWith(start) || !answer.substring(start.length()).matches("[0-9]{1,9}\n")) {
      return -1;
    }
    int size = Integer.parseInt(answer.substring(start.length()).strip());
    return size <= bytes.length ? size : -1;
  }

  private CodException noWay(List<CodException> failures) {
    boolean refused = failures.stream().allMatch(each -> each.reason() == Reason.UNSUPPORTED);
    return site.startd()
        .failure(
            refused ? Reason.UNSUPPORTED : Reason.JOB_CONTROL_FAILED,
            "Cannot send input or large uploads to the job, by SSH or by a helper job.\n"
                + Failures.joined(failures).getMessage());
  }
}
