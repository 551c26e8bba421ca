package org.condorcod.internal.wire;

import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.StreamCipher;
import org.bouncycastle.crypto.engines.BlowfishEngine;
import org.bouncycastle.crypto.engines.DESedeEngine;
import org.bouncycastle.crypto.modes.CFBBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** Blowfish or 3DES in one direction: CFB64 from a zero IV (condor_crypt.cpp). */
public final class Keystream {
  private static final int BLOCK_BYTES = 8;
  private static final int TRIPLE_DES_KEY_BYTES = 24;

  private final StreamCipher cfb;

  /** A stream that encrypts, or one that decrypts. The cipher is not AES. */
  public Keystream(Cipher cipher, byte[] key, boolean encrypt) {
    boolean blowfish = cipher == Cipher.BLOWFISH;
    BlockCipher engine = blowfish ? new BlowfishEngine() : new DESedeEngine();
    KeyParameter fitted = new KeyParameter(blowfish ? key : fit(key));
    cfb = CFBBlockCipher.newInstance(engine, BLOCK_BYTES * Byte.SIZE);
    cfb.init(encrypt, new ParametersWithIV(fitted, new byte[BLOCK_BYTES]));
  }

  /** Encrypts or decrypts those bytes in place, going on from where the last call ended. */
  public void apply(byte[] bytes, int offset, int length) {
    cfb.processBytes(bytes, offset, length, bytes, offset);
  }

  /** Starts again from the IV, as after each message. */
  void restart() {
    cfb.reset();
  }

  /** A short key is repeated, and a long one folded onto itself (CryptKey.cpp). */
  private static byte[] fit(byte[] key) {
    byte[] fitted = new byte[TRIPLE_DES_KEY_BYTES];
    for (int i = 0; i < Math.max(key.length, fitted.length); i++) {
      fitted[i % fitted.length] ^= key[i % key.length];
    }
    return fitted;
  }
}
