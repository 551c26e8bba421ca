package org.condorcod.internal.wire;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/**
 * Random bytes for keys and nonces, from the kernel. {@link SecureRandom} reads the same device,
 * but first starts the security providers, which a short-lived process notices.
 */
public final class Entropy {
  private static final @Nullable InputStream DEVICE = openDevice();

  private Entropy() {}

  /** That many unpredictable bytes. */
  public static byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    if (!fillFromDevice(bytes)) {
      Fallback.RANDOM.nextBytes(bytes);
    }
    return bytes;
  }

  private static boolean fillFromDevice(byte[] bytes) {
    try {
      return DEVICE != null && DEVICE.readNBytes(bytes, 0, bytes.length) == bytes.length;
    } catch (IOException e) {
      return false;
    }
  }

  private static @Nullable InputStream openDevice() {
    try {
      // On Windows the same name would be an ordinary file, which anyone might have written.
      return File.separatorChar == '/' ? new FileInputStream("/dev/urandom") : null;
    } catch (IOException e) {
      return null;
    }
  }

  private static final class Fallback {
    static final SecureRandom RANDOM = new SecureRandom();
  }
}
