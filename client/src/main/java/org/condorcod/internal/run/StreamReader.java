package org.condorcod.internal.run;

import java.time.Duration;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;

/**
 * Reads one of the streams that {@code relaying.sh} writes to two files in turn. The offset moves
 * only when bytes have arrived, so a broken connection loses none and repeats none.
 */
final class StreamReader {
  /** How long one stream may go on, before the others and the other programs are served. */
  private static final Duration BURST = Duration.ofMillis(50);

  private final String name;
  private final JobChannel channel;
  private final Deque<Long> fullFiles;
  private final ReadSize readSize;
  private final BooleanSupplier isWanted;
  private final Consumer<byte[]> receiver;
  private int turn;
  private long offset;
  private boolean caughtUp;

  /** Nothing is read while {@code isWanted} is false. */
  StreamReader(
      String name,
      JobChannel channel,
      StatusLog status,
      ReadSize readSize,
      BooleanSupplier isWanted,
      Consumer<byte[]> receiver) {
    this.name = name;
    this.channel = channel;
    this.fullFiles = status.fullFilesOf(name);
    this.readSize = readSize;
    this.isWanted = isWanted;
    this.receiver = receiver;
  }

  /** The file that is being read. */
  String file() {
    return name + "." + turn;
  }

  /** Whether the last {@link #copy} left nothing unread. */
  boolean isCaughtUp() {
    return caughtUp;
  }

  /** Copies some of what has come, given the file's size. Returns whether it did anything. */
  boolean copy(long size, Deadline deadline) {
    Long full = fullFiles.peek();
    long end = full == null ? size : full;
    if (offset < end && fullFiles.size() > 1) {
      throw new CodException(
          Reason.PROTOCOL_ERROR,
          "Part of the job's output was overwritten before it was read. Something else has read or"
              + " removed the files in the job's .cod- folder.");
    }
    boolean moved = false;
    caughtUp = false;
    Deadline pause = Deadline.after(BURST);
    while (offset < end && isWanted.getAsBoolean()) {
      byte[] bytes = readSize.read(end - offset, n -> channel.read(file(), offset, n, deadline));
      offset += bytes.length;
      moved |= bytes.length > 0;
      receiver.accept(bytes);
      if (bytes.length == 0 || pause.expired()) {
        break;
      }
    }
    if (full != null && offset >= full) {
      channel.raise(name + ".read" + turn, deadline);
      fullFiles.remove();
      turn = 1 - turn;
      offset = 0;
      return true;
    }
    caughtUp = full == null && offset >= end;
    return moved;
  }
}
