package org.condorcod.internal.concurrent;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A thread-safe map that forgets its oldest entries, so that a client's memory stays flat. */
public final class BoundedCache<V> {
  private static final int CAPACITY = 1024;

  private final Map<String, V> entries = new LinkedHashMap<>();

  public synchronized void put(String key, V value) {
    entries.put(key, value);
    if (entries.size() > CAPACITY) {
      entries.remove(entries.keySet().iterator().next());
    }
  }

  public synchronized @Nullable V get(String key) {
    return entries.get(key);
  }
}
