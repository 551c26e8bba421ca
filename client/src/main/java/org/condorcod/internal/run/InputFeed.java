package org.condorcod.internal.run;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.helper.Script;
import org.jspecify.annotations.Nullable;

/**
 * Reads the user's input once, for all copies of a program. What has come since a copy last took
 * some is one chunk, so a fast input needs few pieces. The slowest copy sets the pace.
 */
final class InputFeed {
  private static final int READ_BYTES = 1 << 16;
  private static final int HELD_BYTES = 2 * Script.PAYLOAD_BYTES;

  private final InputStream in;
  private final RunThreads threads;
  private final List<Runnable> listeners = new ArrayList<>();

  /** How far each copy has come. A copy that wants no more is removed. */
  private final Map<Integer, Long> positions = new HashMap<>();

  private final ByteBuffer held = ByteBuffer.allocate(HELD_BYTES);
  private long firstHeld;
  private boolean ended;
  private @Nullable CodException failure;

  InputFeed(InputStream in, int copies, RunThreads threads) {
    this.in = in;
    IntStream.range(0, copies).forEach(copy -> positions.put(copy, 0L));
    this.threads = threads;
  }

  /** Starts to read, as a copy runs now. The listener is told whenever more has come. */
  synchronized void listen(Runnable listener) {
    if (listeners.isEmpty()) {
      threads.runBlocking(this::readAll);
    }
    listeners.add(listener);
  }

  /** The copy's next bytes, if there are any yet. An empty array is the end. */
  synchronized Optional<byte[]> take(int copy) {
    int start = (int) (positions.getOrDefault(copy, firstHeld + held.position()) - firstHeld);
    int count = Math.min(held.position() - start, Script.PAYLOAD_BYTES);
    if (count == 0 && (!ended || failure != null)) {
      return Optional.empty();
    }
    byte[] bytes = Arrays.copyOfRange(held.array(), start, start + count);
    positions.put(copy, firstHeld + start + count);
    dropWhatAllHave();
    return Optional.of(bytes);
  }

  /** Notes that the copy wants no more. */
  synchronized void leave(int copy) {
    positions.remove(copy);
    dropWhatAllHave();
  }

  /** A failed read is not passed on as the end: the program would work on half its input. */
  synchronized Optional<CodException> failure() {
    return Optional.ofNullable(failure);
  }

  private void dropWhatAllHave() {
    long slowest = positions.values().stream().min(Long::compare).orElse(firstHeld);
    if (slowest > firstHeld) {
      held.flip().position((int) (slowest - firstHeld));
      held.compact();
      firstHeld = slowest;
    }
    notifyAll();
  }

  private void readAll() {
    byte[] buffer = new byte[READ_BYTES];
    try {
      for (int count; awaitRoom() && (count = in.read(buffer)) >= 0; ) {
        synchronized (this) {
          held.put(buffer, 0, count);
          listeners.forEach(Runnable::run);
        }
      }
      end(null);
    } catch (IOException | InterruptedException | RuntimeException e) {
      end(new CodException(Reason.FILE_ERROR, "Cannot read the job's input: " + e.getMessage(), e));
    }
  }

  /** Returns false once no copy wants more. */
  private synchronized boolean awaitRoom() throws InterruptedException {
    while (!positions.isEmpty() && held.remaining() < READ_BYTES) {
      wait();
    }
    return !positions.isEmpty();
  }

  private synchronized void end(@Nullable CodException cause) {
    ended = true;
    failure = cause;
    listeners.forEach(Runnable::run);
  }
}
