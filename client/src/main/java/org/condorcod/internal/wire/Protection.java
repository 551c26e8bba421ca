package org.condorcod.internal.wire;

/** A session's key, and what it is used for. Immutable; {@code toString()} shows no key. */
public final class Protection {
  private final Cipher cipher;
  private final byte[] key;
  private final boolean encrypted;
  private final boolean integrity;

  /**
   * AES turns encryption and integrity on, whatever was asked for (sock.cpp). With the others, a
   * key that does not encrypt everything still encrypts secrets.
   */
  public Protection(Cipher cipher, byte[] key, boolean encrypted, boolean integrity) {
    this.cipher = cipher;
    this.key = key.clone();
    this.encrypted = encrypted || cipher == Cipher.AES;
    this.integrity = integrity || cipher == Cipher.AES;
  }

  /** The cipher that the key is for. */
  public Cipher cipher() {
    return cipher;
  }

  /** A copy of the key. */
  public byte[] key() {
    return key.clone();
  }

  /** Whether everything is encrypted. */
  public boolean encrypted() {
    return encrypted;
  }

  /** Whether every frame is checked for tampering. */
  public boolean integrity() {
    return integrity;
  }

  @Override
  public String toString() {
    return cipher.wireName()
        + (encrypted ? ", encrypted" : ", not encrypted")
        + (integrity ? ", integrity checked" : ", integrity not checked");
  }
}
