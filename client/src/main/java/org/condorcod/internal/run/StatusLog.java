package org.condorcod.internal.run;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.condorcod.internal.concurrent.Deadline;

/** What {@code run-job.sh} has reported so far in its file {@code status}, one event a line. */
public final class StatusLog {
  static final String FILE = "status";

  private static final int READ_BYTES = 1 << 16;
  private static final int LINE_CHARS = 64;

  private final StringBuilder line = new StringBuilder();

  /** For each stream, the sizes of the files that are full and that we have not finished with. */
  private final Map<String, Deque<Long>> fullFiles =
      Map.of("out", new ArrayDeque<>(), "err", new ArrayDeque<>(), "files", new ArrayDeque<>());

  private long offset;

  String folder = "";
  String refusal = "";
  String delivered = "";
  OptionalInt exitStatus = OptionalInt.empty();
  long inputsFed;
  boolean started;
  boolean inputClosed;
  boolean outputLost;
  boolean ended;

  /** Reads what is new. */
  void update(JobChannel channel, Deadline deadline) {
    accept(channel.read(FILE, offset, READ_BYTES, deadline));
  }

  /** Reads the file up to that size, and no further. Returns whether anything was new. */
  boolean updateTo(long size, JobChannel channel, Deadline deadline) {
    long before = offset;
    if (offset < size) {
      accept(channel.read(FILE, offset, (int) Math.min(READ_BYTES, size - offset), deadline));
    }
    return offset > before;
  }

  /** Takes the file's next bytes. */
  public void accept(byte[] bytes) {
    offset += bytes.length;
    for (byte next : bytes) {
      if (next == '\n') {
        take((line + "  ").split(" ", 3));
        line.setLength(0);
      } else if (line.length() < LINE_CHARS) {
        line.append((char) (next & 0xFF));
      }
    }
  }

  Deque<Long> fullFilesOf(String stream) {
    return Objects.requireNonNull(fullFiles.get(stream));
  }

  private void take(String[] words) {
    String number = words[2].strip();
    switch (words[0]) {
      case "folder" -> folder = words[1];
      case "refused" -> refusal = words[1];
      case "delivered" -> delivered = words[1];
      case "started" -> started = true;
      case "fed" -> inputsFed++;
      case "input-closed" -> inputClosed = true;
      case "lost" -> outputLost = true;
      case "end" -> ended = true;
      case "exit" -> {
        if (words[1].matches("[0-9]{1,3}")) {
          exitStatus = OptionalInt.of(Integer.parseInt(words[1]));
        }
      }
      case "full" -> {
        if (fullFiles.containsKey(words[1]) && number.matches("[0-9]{1,18}")) {
          fullFilesOf(words[1]).add(Long.parseLong(number));
        }
      }
      default -> {}
    }
  }
}
