package org.condorcod.internal.run;

import java.time.Duration;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.run.RunProtocol.Outbound;

/**
 * Reads one of the streams that {@code relaying.sh} writes to two files in turn. The offset moves
 * only when bytes have arrived, so a broken connection loses none and repeats none.
 */
final class StreamReader {
  /** How long one stream may go on, before the others and the other programs are served. */
  private static final Duration BURST = Duration.ofMillis(50);

  /** Where a stream's bytes go. */
  interface Receiver {
    /** Whether it can take more. */
    boolean isReady();

    void accept(byte[] bytes);

    /** Is called after the last bytes, perhaps more than once. */
    void finish();

    /** Whether it has dealt with all that it was given. */
    boolean isIdle();
  }

  final Receiver receiver;
  private final Outbound stream;
  private final JobChannel channel;
  private final Acknowledgements acknowledgements;
  private final StatusLog.StreamStatus reported;
  private final ReadSize readSize;

  /** How many files we have finished with, and how many of those the job can have heard of. */
  private long finished;

  private long acknowledged;
  private long offset;
  private long total;
  private boolean caughtUp;

  StreamReader(
      Outbound stream,
      JobChannel channel,
      StatusLog status,
      Acknowledgements acknowledgements,
      ReadSize readSize,
      Receiver receiver) {
    this.stream = stream;
    this.channel = channel;
    this.acknowledgements = acknowledgements;
    this.reported = status.of(stream);
    this.readSize = readSize;
    this.receiver = receiver;
  }

  /** The file that is being read. */
  String file() {
    return stream.word() + "." + finished % 2;
  }

  /** Whether the last {@link #copy} left nothing unread. */
  boolean isCaughtUp() {
    return caughtUp;
  }

  /** Whether we have had as many bytes as the job has counted, or else has counted none. */
  boolean isWhole(boolean mayBeUncounted) {
    return !reported.lost && reported.size.orElse(mayBeUncounted ? total : -1) == total;
  }

  /** Copies some of what has come, given the file's size. Returns whether it did anything. */
  boolean copy(long size, Deadline deadline) {
    Long full = reported.fullFiles.peek();
    caughtUp = false;
    if (reported.freedFiles > acknowledged || (acknowledged == finished && size < offset)) {
      throw damaged();
    } else if (full != null && offset >= full) {
      // Only a status from after our last read shows that the file was not used again meanwhile.
      acknowledged = finished + 1;
      acknowledgements.send(stream.topic(), finished, deadline);
      reported.fullFiles.remove();
      finished++;
      offset = 0;
      return true;
    } else if (full != null && size < full) {
      throw damaged();
    }
    long end = full == null ? size : full;
    long before = offset;
    Deadline pause = Deadline.after(BURST);
    while (offset < end && receiver.isReady()) {
      byte[] bytes = readSize.read(end - offset, n -> channel.read(file(), offset, n, deadline));
      offset += bytes.length;
      total += bytes.length;
      receiver.accept(bytes);
      if (bytes.length == 0 || pause.expired()) {
        break;
      }
    }
    caughtUp = full == null && offset >= end;
    return offset > before;
  }

  private static CodException damaged() {
    return new CodException(
        Reason.PROTOCOL_ERROR,
        "Part of the job's output was lost before it was read. Something else has changed the"
            + " files in the job's .cod- folder.");
  }
}
