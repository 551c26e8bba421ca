package org.condorcod.internal.security.auth;

import java.util.Locale;
import java.util.Optional;

/** All of HTCondor's authentication methods, with their bits from condor_auth.h. */
public enum Method {
  FS(4, true),
  IDTOKENS(2048, true),
  SSL(256, true),
  CLAIMTOBE(2, true),
  FS_REMOTE(8, false),
  NTSSPI(16, false),
  GSI(32, false),
  KERBEROS(64, false),
  ANONYMOUS(128, false),
  PASSWORD(512, false),
  MUNGE(1024, false),
  SCITOKENS(4096, false);

  private final int bit;
  private final boolean supported;

  Method(int bit, boolean supported) {
    this.bit = bit;
    this.supported = supported;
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
    return supported;
  }

  /** The one spelling that every version matches in an offer. */
  public String wireName() {
    return this == IDTOKENS ? "TOKEN" : name();
  }
}
