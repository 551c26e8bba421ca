package org.condorcod.internal.security.auth;

import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Keystream;

/** The outcome of a method that leaves both sides with a secret. Keys are wrapped in 3DES by it. */
final class SharedSecret implements AuthMethod.Accepted {
  private final byte[] secret;
  private final String limits;

  SharedSecret(byte[] secret) {
    this(secret, "");
  }

  SharedSecret(byte[] secret, String limits) {
    this.secret = secret;
    this.limits = limits;
  }

  @Override
  public String limits() {
    return limits;
  }

  @Override
  public byte[] unwrap(byte[] wrappedKey) {
    byte[] key = wrappedKey.clone();
    new Keystream(Cipher.TRIPLE_DES, secret, false).apply(key, 0, key.length);
    return key;
  }
}
