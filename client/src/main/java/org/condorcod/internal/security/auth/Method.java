package org.condorcod.internal.security.auth;

import java.util.Locale;
import java.util.Optional;

/** All of HTCondor's authentication methods, with their bits from condor_auth.h. */
public enum Method {
  FS(4),
  IDTOKENS(2048),
  SSL(256),
  CLAIMTOBE(2),
  FS_REMOTE(8),
  NTSSPI(16),
  GSI(32),
  KERBEROS(64),
  ANONYMOUS(128),
  PASSWORD(512),
  MUNGE(1024),
  SCITOKENS(4096);

  private final int bit;

  Method(int bit) {
    this.bit = bit;
  }

  /** The method of that name in a setting or a policy ad, by any of its spellings. */
  public static Optional<Method> named(String name) {
    String canonical =
        switch (name.toUpperCase(Locale.ROOT)) {
          case "TOKEN", "TOKENS", "IDTOKEN" -> "IDTOKENS";
          case "SCITOKEN" -> "SCITOKENS";
          default -> name.toUpperCase(Locale.ROOT);
        };
    for (Method method : values()) {
      if (method.name().equals(canonical)) {
        return Optional.of(method);
      }
    }
    return Optional.empty();
  }

  /** The number that stands for the method on the wire. */
  public int bit() {
    return bit;
  }

  /** Whether this client has the method. */
  boolean supported() {
    return this != NTSSPI && this != GSI;
  }

  /** The one spelling that every version matches in an offer. */
  public String wireName() {
    return this == IDTOKENS ? "TOKEN" : name();
  }
}
