package org.condorcod.internal.concurrent;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A thread-safe map that forgets the entry that was unused for longest, to keep memory flat. */
public final class BoundedCache<V> {
  private final Map<Object, V> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;

  public BoundedCache() {
    this(1024);
  }

  public BoundedCache(int capacity) {
    this.capacity = capacity;
  }

  public synchronized void put(Object key, V value) {
    entries.put(key, value);
    if (entries.size() > capacity) {
      entries.remove(entries.keySet().iterator().next());
    }
  }

  public synchronized @Nullable V get(Object key) {
    return entries.get(key);
  }

  public synchronized void remove(Object key) {
    entries.remove(key);
  }

  public synchronized void clear() {
    entries.clear();
  }
}
