package org.condorcod.internal.wire;

import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicLong;
import javax.crypto.AEADBadTagException;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.modes.GCMModeCipher;
import org.bouncycastle.crypto.modes.gcm.BasicGCMMultiplier;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.jspecify.annotations.Nullable;

/**
 * AES-GCM under one key, from whichever provider suits. BouncyCastle's starts at once. The JDK's
 * takes tens of milliseconds to load, and is then many times faster, because its optimizing
 * compiler uses the processor's own instructions.
 */
abstract class AesGcm {
  static final int TAG_BYTES = 16;

  /** A process that has come this far is no longer a short one. */
  private static final long BYTES_BEFORE_SWITCH = 4 << 20;

  private static final AtomicLong BYTES_SO_FAR = new AtomicLong();

  static AesGcm withKey(byte[] key) {
    return BYTES_SO_FAR.get() > BYTES_BEFORE_SWITCH && hasOptimizingCompiler()
        ? new Jdk(key)
        : new BouncyCastle(key);
  }

  private static boolean hasOptimizingCompiler() {
    String mode = System.getProperty("java.vm.info", "");
    return !mode.contains("emulated-client") && !mode.contains("interpreted");
  }

  /**
   * Encrypts {@code count} bytes and adds the tag; or checks the tag at their end and decrypts
   * them. Returns false if the tag is wrong.
   */
  abstract boolean apply(
      boolean encrypt,
      byte[] nonce,
      byte[] associated,
      byte[] in,
      int from,
      int count,
      byte[] out,
      int to);

  static final class BouncyCastle extends AesGcm {
    /** The basic multiplier takes constant time, and has no tables to build for each connection. */
    private final GCMModeCipher gcm =
        GCMBlockCipher.newInstance(AESEngine.newInstance(), new BasicGCMMultiplier());

    /** Null once the cipher has it: setting the key again would expand it again. */
    private @Nullable KeyParameter key;

    BouncyCastle(byte[] key) {
      this.key = new KeyParameter(key);
    }

    @Override
    boolean apply(
        boolean encrypt,
        byte[] nonce,
        byte[] associated,
        byte[] in,
        int from,
        int count,
        byte[] out,
        int to) {
      BYTES_SO_FAR.addAndGet(count);
      gcm.init(encrypt, new AEADParameters(key, TAG_BYTES * Byte.SIZE, nonce, associated));
      key = null;
      try {
        gcm.doFinal(out, to + gcm.processBytes(in, from, count, out, to));
        return true;
      } catch (InvalidCipherTextException e) {
        return false;
      }
    }
  }

  static final class Jdk extends AesGcm {
    private final javax.crypto.Cipher gcm;
    private final SecretKeySpec key;

    Jdk(byte[] key) {
      this.key = new SecretKeySpec(key, "AES");
      try {
        gcm = javax.crypto.Cipher.getInstance("AES/GCM/NoPadding");
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException("Every Java platform has AES-GCM.", e);
      }
    }

    @Override
    boolean apply(
        boolean encrypt,
        byte[] nonce,
        byte[] associated,
        byte[] in,
        int from,
        int count,
        byte[] out,
        int to) {
      try {
        gcm.init(
            encrypt ? javax.crypto.Cipher.ENCRYPT_MODE : javax.crypto.Cipher.DECRYPT_MODE,
            key,
            new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
        gcm.updateAAD(associated);
        gcm.doFinal(in, from, count, out, to);
        return true;
      } catch (AEADBadTagException e) {
        return false;
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException("The platform's AES-GCM has failed.", e);
      }
    }
  }
}
