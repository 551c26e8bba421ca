package org.condorcod.internal.wire;

import java.util.Locale;
import java.util.Optional;

/** HTCondor's ciphers, best first. The numbers are those of CryptKey.h. */
public enum Cipher {
  /** AES-256-GCM, which always gives both secrecy and integrity. */
  AES("AES", 3),
  /** Blowfish in CFB64; integrity, where asked for, comes from a keyed MD5. */
  BLOWFISH("BLOWFISH", 1),
  /** Triple DES in CFB64; integrity, where asked for, comes from a keyed MD5. */
  TRIPLE_DES("3DES", 2);

  private final String wireName;
  private final int code;

  Cipher(String wireName, int code) {
    this.wireName = wireName;
    this.code = code;
  }

  /** The cipher of that name in a setting, a policy ad or a claim id, if we know it. */
  public static Optional<Cipher> named(String name) {
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "AES" -> Optional.of(AES);
      case "BLOWFISH" -> Optional.of(BLOWFISH);
      case "3DES", "TRIPLEDES" -> Optional.of(TRIPLE_DES);
      default -> Optional.empty();
    };
  }

  /** The name in settings, policy ads and claim ids. */
  public String wireName() {
    return wireName;
  }

  /** The number that goes with a key which the server chose. */
  public int code() {
    return code;
  }
}
