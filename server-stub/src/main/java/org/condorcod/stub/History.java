package org.condorcod.stub;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.condorcod.stub.internal.StubLimits;

/** The latest requests, and every crash. Thread-safe. */
final class History {
  /** The approximate bytes of memory that one attribute takes beyond its text. */
  private static final int OVERHEAD = 200;

  private final Deque<RecordedRequest> requests = new ArrayDeque<>();
  private final List<String> crashes = new ArrayList<>();
  private long bytes;

  synchronized void add(RecordedRequest request) {
    requests.addLast(request);
    bytes += size(request);
    while (bytes > StubLimits.RECORD_BYTES && requests.size() > 1) {
      bytes -= size(requests.removeFirst());
    }
  }

  synchronized void addCrash(String message) {
    crashes.add(message);
  }

  synchronized List<RecordedRequest> requests() {
    return List.copyOf(requests);
  }

  synchronized List<String> crashes() {
    return List.copyOf(crashes);
  }

  private static long size(RecordedRequest request) {
    return OVERHEAD + request.ad().lines().stream().mapToLong(l -> OVERHEAD + l.length()).sum();
  }
}
