package org.condorcod.internal.security;

import java.util.Locale;
import java.util.Optional;
import org.condorcod.internal.config.Config;
import org.jspecify.annotations.Nullable;

/** All of HTCondor's authentication methods, with their bits from condor_auth.h. */
enum Method {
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
  static Optional<Method> named(String name) {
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

  int bit() {
    return bit;
  }

  /** Whether this client has the method. */
  boolean supported() {
    return supported;
  }

  /** The one spelling that every version matches in an offer. */
  String wireName() {
    return this == IDTOKENS ? "TOKEN" : name();
  }

  /** The client's side of a supported method. */
  AuthMethod create(Config config, @Nullable String onlyTokens) {
    return switch (this) {
      case FS -> new FsMethod(config);
      case IDTOKENS -> new TokenMethod(config, onlyTokens);
      case SSL -> new SslMethod(config);
      case CLAIMTOBE -> new ClaimToBeMethod(config);
      default -> throw new IllegalStateException(name() + " is not supported");
    };
  }
}
