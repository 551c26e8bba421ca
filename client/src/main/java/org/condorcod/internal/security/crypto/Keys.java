package org.condorcod.internal.security.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.MD5Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.condorcod.internal.wire.Cipher;

/** How HTCondor turns secrets into keys (condor_crypt.cpp, condor_secman.cpp). */
public final class Keys {
  private static final int AES_KEY_BYTES = 32;
  private static final int OLD_KEY_BYTES = 24;

  private Keys() {}

  /** HKDF with SHA-256. */
  public static byte[] hkdf(byte[] secret, byte[] salt, byte[] info, int length) {
    HKDFBytesGenerator hkdf = new HKDFBytesGenerator(new SHA256Digest());
    hkdf.init(new HKDFParameters(secret, salt, info));
    byte[] key = new byte[length];
    hkdf.generateBytes(key, 0, length);
    return key;
  }

  /** The key of the session that a claim id defines, from the text that ends the id. */
  public static byte[] ofClaim(String secret, Cipher cipher) {
    return cipher == Cipher.AES
        ? derive(secret.getBytes(UTF_8), cipher)
        : digest(new MD5Digest(), secret);
  }

  /** A key of the length that the cipher takes. */
  static byte[] derive(byte[] secret, Cipher cipher) {
    return hkdf(secret, "htcondor".getBytes(UTF_8), "keygen".getBytes(UTF_8), length(cipher));
  }

  /** The length in bytes of a session key for that cipher. */
  public static int length(Cipher cipher) {
    return cipher == Cipher.AES ? AES_KEY_BYTES : OLD_KEY_BYTES;
  }

  /** The SHA-256 digest of the text in UTF-8. */
  public static byte[] sha256(String text) {
    return digest(new SHA256Digest(), text);
  }

  private static byte[] digest(Digest digest, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    byte[] result = new byte[digest.getDigestSize()];
    digest.update(bytes, 0, bytes.length);
    digest.doFinal(result, 0);
    return result;
  }
}
