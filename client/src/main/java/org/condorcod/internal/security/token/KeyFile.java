package org.condorcod.internal.security.token;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.bouncycastle.util.Arrays;
import org.condorcod.internal.text.Limits;

/** Reads the files that hold a pool's password or signing key (store_cred.cpp). */
public final class KeyFile {
  /** HTCondor stores each byte XORed with these, in turn. */
  private static final int[] MASK = {0xde, 0xad, 0xbe, 0xef};

  private KeyFile() {}

  /** The secret of the PASSWORD method: the password up to its first zero byte, twice. */
  public static byte[] password(File file) throws IOException {
    byte[] password = upToZero(unmask(upToZero(read(file))));
    if (password.length == 0) {
      throw new IOException(file + " holds no password");
    }
    return Arrays.concatenate(password, password);
  }

  /** A signing key. HTCondor uses the one named POOL twice over, and the others as they are. */
  static byte[] signingKey(File file, boolean pool) throws IOException {
    byte[] key = unmask(read(file));
    if (key.length == 0) {
      throw new IOException(file + " is empty");
    }
    return pool ? Arrays.concatenate(key, key) : key;
  }

  private static byte[] read(File file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      return in.readNBytes(Limits.CREDENTIAL_BYTES);
    } catch (IOException e) {
      throw new IOException("cannot read " + e.getMessage(), e);
    }
  }

  private static byte[] unmask(byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] ^= (byte) MASK[i % MASK.length];
    }
    return bytes;
  }

  private static byte[] upToZero(byte[] bytes) {
    int end = 0;
    while (end < bytes.length && bytes[end] != 0) {
      end++;
    }
    return Arrays.copyOf(bytes, end);
  }
}
