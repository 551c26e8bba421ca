package org.condorcod.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BoundedCacheTest {
  @Test
  void forgetsTheEntryThatWasUnusedForLongest() {
    var cache = new BoundedCache<Integer>(2);
    cache.put("a", 1);
    cache.put("b", 2);
    assertThat(cache.get("a")).isEqualTo(1);
    cache.put("c", 3);
    assertThat(Stream.of("a", "b", "c").map(cache::get)).containsExactly(1, null, 3);
  }
}
