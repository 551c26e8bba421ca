package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.condorcod.internal.run.RunProtocol.parse;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.run.RunProtocol.Event;
import org.condorcod.internal.run.RunProtocol.Inbound;
import org.condorcod.internal.run.RunProtocol.Outbound;
import org.condorcod.internal.run.RunProtocol.Packing;
import org.condorcod.internal.run.RunProtocol.Place;
import org.condorcod.internal.run.RunProtocol.Refusal;
import org.condorcod.internal.run.RunProtocol.Topic;
import org.condorcod.internal.transfer.Names;
import org.jspecify.annotations.Nullable;

/**
 * What {@code run-job.sh} has reported so far in its file {@code status}, one event a line. The
 * program can write there too, so lines that make no sense are skipped, and none can use up memory.
 */
final class StatusLog {
  static final String FILE = "status";
  private static final int READ_BYTES = 1 << 16;
  private static final int LINE_BYTES = 512;
  private static final int MOST_NOTES = 10;

  /** What is known of one stream from the job. */
  static final class StreamStatus {
    /** The sizes of the files that are full, and that we have not finished with. */
    final Deque<Long> fullFiles = new ArrayDeque<>();

    long freedFiles;
    OptionalLong size = OptionalLong.empty();
    boolean lost;
  }

  /** How a download was packed, and what tar said meanwhile. */
  record Packed(Packing result, List<String> notes) {}

  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Map<Outbound, StreamStatus> streams = new EnumMap<>(Outbound.class);
  private final int downloadCount;
  private long offset;

  final Map<Inbound, Long> piecesFed = new EnumMap<>(Inbound.class);

  /** The acknowledgements that have to be sent again. */
  final Map<Topic, Long> spoiled = new EnumMap<>(Topic.class);

  final Map<Integer, Packed> downloads = new HashMap<>();
  final List<String> notes = new ArrayList<>();
  @Nullable Place place;
  @Nullable Refusal refusal;
  OptionalInt exitStatus = OptionalInt.empty();
  long ordersDone;
  boolean started;
  boolean inputClosed;
  boolean cutOff;
  boolean heldOpen;
  boolean sharedChanged;
  boolean ended;

  StatusLog(int downloadCount) {
    this.downloadCount = downloadCount;
  }

  /** Reads what is new. Returns whether anything was. */
  boolean update(JobChannel channel, Deadline deadline) {
    return updateTo(Long.MAX_VALUE, channel, deadline);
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
  void accept(byte[] bytes) {
    offset += bytes.length;
    for (byte next : bytes) {
      if (next == '\n') {
        take(line.toString(UTF_8));
        line.reset();
      } else if (line.size() < LINE_BYTES) {
        line.write(next);
      }
    }
  }

  StreamStatus of(Outbound stream) {
    return streams.computeIfAbsent(stream, key -> new StreamStatus());
  }

  private void take(String text) {
    String[] words = (text + "  ").split(" ", 4);
    Event event = parse(Event.values(), words[0]);
    if (event == null) {
      return;
    }
    switch (event) {
      case FOLDER -> place = parse(Place.values(), words[1]);
      case NOTE -> note(text.substring(words[0].length()).strip());
      case REFUSED -> refusal = parse(Refusal.values(), words[1]);
      case STARTED -> started = true;
      case FED -> fed(parse(Inbound.values(), words[1]));
      case INPUT_CLOSED -> inputClosed = true;
      case FULL, FREED, SIZE, LOST ->
          streamEvent(event, parse(Outbound.values(), words[1]), number(words[2]));
      case CUT_OFF -> cutOff = true;
      case HELD_OPEN -> heldOpen = true;
      case AGAIN -> again(parse(Topic.values(), words[1]), number(words[2]));
      case SIGNALLED -> ordersDone = Math.max(ordersDone, number(words[1]));
      case EXIT -> exited(number(words[1]));
      case DOWNLOAD -> packed(number(words[1]), parse(Packing.values(), words[2]));
      case SHARED_CHANGED -> sharedChanged = true;
      case END -> ended = true;
    }
  }

  private void note(String text) {
    if (notes.size() < MOST_NOTES) {
      notes.add(Names.printable(text));
    }
  }

  private void fed(@Nullable Inbound stream) {
    if (stream != null) {
      piecesFed.merge(stream, 1L, Long::sum);
    }
  }

  private void streamEvent(Event event, @Nullable Outbound stream, long number) {
    if (stream == null) {
      return;
    }
    StreamStatus status = of(stream);
    if (event == Event.FULL && number >= 0 && status.fullFiles.size() <= 2) {
      status.fullFiles.add(number);
    } else if (event == Event.SIZE && number >= 0) {
      status.size = OptionalLong.of(number);
    } else if (event == Event.FREED) {
      status.freedFiles++;
    } else {
      status.lost = true;
    }
  }

  private void again(@Nullable Topic topic, long number) {
    if (topic != null) {
      spoiled.put(topic, number);
    }
  }

  /** A shell may give 256 + n after signal n. */
  private void exited(long status) {
    if (status >= 0 && status < 1000) {
      exitStatus = OptionalInt.of((int) status);
    }
  }

  private void packed(long index, @Nullable Packing result) {
    if (index >= 0 && index < downloadCount && result != null) {
      downloads.put((int) index, new Packed(result, List.copyOf(notes)));
    }
    notes.clear();
  }

  /** Negative if it is none. */
  private static long number(String word) {
    return word.matches("[0-9]{1,18}") ? Long.parseLong(word) : -1;
  }
}
