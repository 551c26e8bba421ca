package org.condorcod.cli.internal.startup;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;

/**
 * Reads {@code /dev/urandom}. The JDK's generator reads the same device, but first starts the
 * security providers, which slows down a short-lived process.
 */
public final class KernelRandom extends SecureRandom {
  private static final long serialVersionUID = 1L;

  public KernelRandom() {
    super(null, null);
  }

  public static boolean isAvailable() {
    return "Linux".equals(System.getProperty("os.name"));
  }

  @Override
  public void nextBytes(byte[] bytes) {
    try (var device = new FileInputStream("/dev/urandom")) {
      if (device.readNBytes(bytes, 0, bytes.length) < bytes.length) {
        throw new IOException("/dev/urandom has ended");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
