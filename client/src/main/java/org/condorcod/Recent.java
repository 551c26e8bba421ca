package org.condorcod;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A thread-safe map that forgets its oldest entries, so that a client's memory stays flat. */
final class Recent<V> {
  private static final int CAPACITY = 1024;

  private final Map<String, V> entries = new LinkedHashMap<>();

  synchronized void put(String key, V value) {
    entries.put(key, value);
    if (entries.size() > CAPACITY) {
      entries.remove(entries.keySet().iterator().next());
    }
  }

  synchronized @Nullable V get(String key) {
    return entries.get(key);
  }
}
