package org.condorcod.internal.wire;

import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/** Random bytes for keys and nonces. Thread-safe. */
public final class RandomBytes {
  private @Nullable SecureRandom source;

  /** With null, a default {@link SecureRandom} is created on first use, because that is slow. */
  public RandomBytes(@Nullable SecureRandom source) {
    this.source = source;
  }

  /** Returns that many unpredictable bytes. */
  public byte[] next(int count) {
    byte[] bytes = new byte[count];
    source().nextBytes(bytes);
    return bytes;
  }

  /** The generator, for APIs that need one. */
  public synchronized SecureRandom source() {
    if (source == null) {
      source = new SecureRandom();
    }
    return source;
  }
}
