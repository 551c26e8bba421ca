package org.condorcod.internal.security;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Command;
import org.jspecify.annotations.Nullable;

/** What the {@code SEC_CLIENT_} and {@code SEC_DEFAULT_} settings allow and demand. Immutable. */
final class Policy {
  /** HTCondor's tools ask for a minute, as their sessions end with them. Ours are reused. */
  static final Duration DEFAULT_SESSION = Duration.ofMinutes(10);

  private static final Duration LONGEST_SESSION = Duration.ofDays(1);

  private final Config config;
  private final @Nullable String onlyTokens;
  private final Level authentication;
  private final Level encryption;
  private final Level integrity;
  private final Set<Method> methods = EnumSet.noneOf(Method.class);
  private final List<Cipher> ciphers = new ArrayList<>();

  Policy(Config config, @Nullable String onlyTokens) {
    this.config = config;
    this.onlyTokens = onlyTokens;
    encryption = level("ENCRYPTION");
    integrity = level("INTEGRITY");
    authentication = level("AUTHENTICATION");
    List<String> methodNames =
        onlyTokens != null
            ? List.of("IDTOKENS")
            : list("AUTHENTICATION_METHODS", List.of("FS", "IDTOKENS", "SSL"));
    for (String name : methodNames) {
      Optional<Method> method = Method.named(name);
      if (method.isPresent() && method.get().supported()) {
        methods.add(method.get());
      }
    }
    for (String name : list("CRYPTO_METHODS", List.of("AES", "BLOWFISH", "3DES"))) {
      Optional<Cipher> cipher = Cipher.named(name);
      if (cipher.isPresent()) {
        ciphers.add(cipher.get());
      }
    }
  }

  /** The offer for a new session. A key takes authentication, and so does a COD command. */
  Offer offer(Command command) {
    Level needed = command == Command.CA_AUTH_CMD ? Level.REQUIRED : encryption.atLeast(integrity);
    if (authentication != Level.NEVER) {
      return new Offer(command, authentication.atLeast(needed), encryption, integrity, ciphers);
    }
    if (needed == Level.REQUIRED) {
      throw new CodException(
          Reason.INVALID_CONFIG,
          setting("AUTHENTICATION")
              + " is NEVER, but "
              + (command == Command.CA_AUTH_CMD ? "COD" : "the required encryption or integrity")
              + " needs authentication. Set it to OPTIONAL.");
    }
    return new Offer(command, Level.NEVER, Level.NEVER, Level.NEVER, ciphers);
  }

  /** Refuses a session that has more or less of a feature than the settings allow. */
  void check(String feature, Level ours, boolean on, String whose) {
    if (ours == (on ? Level.NEVER : Level.REQUIRED)) {
      throw new CodException(
          Reason.SECURITY_MISMATCH,
          whose
              + (on ? " demands " : " does without ")
              + feature.toLowerCase(Locale.ROOT)
              + ", which "
              + (on ? "is turned off" : "is required")
              + " here. Change "
              + setting(feature)
              + " here, or the daemon's own setting.");
    }
  }

  /** The failure for a daemon that refuses our levels, and does not show which. */
  CodException conflict(DaemonAddress daemon) {
    return new CodException(
        Reason.SECURITY_MISMATCH,
        "The daemon at "
            + daemon
            + " refuses our settings: "
            + setting("ENCRYPTION")
            + " is "
            + encryption
            + " and "
            + setting("INTEGRITY")
            + " is "
            + integrity
            + ". One side says NEVER where the other says REQUIRED; change either.");
  }

  /** The failure for a daemon or an id that has only those ciphers. */
  CodException noCommonCipher(String whose, String theirs) {
    return new CodException(
        Reason.SECURITY_MISMATCH,
        whose
            + " has no cipher in common with us: it has "
            + (theirs.isEmpty() ? "none that we know" : theirs)
            + ", and "
            + setting("CRYPTO_METHODS")
            + " allows "
            + (ciphers.isEmpty() ? "none" : Offer.names(ciphers))
            + ". Add a cipher on either side.");
  }

  Level encryption() {
    return encryption;
  }

  Level integrity() {
    return integrity;
  }

  boolean allows(Cipher cipher) {
    return ciphers.contains(cipher);
  }

  boolean allows(Method method) {
    return methods.contains(method);
  }

  /** Why a supported method is not allowed. */
  String whyNot() {
    return onlyTokens != null
        ? "not tried, since a token was given"
        : "not tried, since it is missing from " + setting("AUTHENTICATION_METHODS");
  }

  AuthMethod implementation(Method method) {
    return method.create(config, onlyTokens);
  }

  Duration sessionDuration() {
    long seconds = config.integer(setting("SESSION_DURATION"), DEFAULT_SESSION.toSeconds());
    return Duration.ofSeconds(Math.max(0, Math.min(seconds, LONGEST_SESSION.toSeconds())));
  }

  /** Text that changes with any setting that shapes a session. */
  String fingerprint() {
    return List.of(authentication, encryption, integrity, methods, ciphers, sessionDuration())
        .toString();
  }

  /** The name of the setting in force, or of the one to set. */
  private String setting(String suffix) {
    String general = "SEC_DEFAULT_" + suffix;
    String client = "SEC_CLIENT_" + suffix;
    return config.get(client).isEmpty() && config.get(general).isPresent() ? general : client;
  }

  private Level level(String feature) {
    String setting = setting(feature);
    return Level.parse(setting, config.get(setting).orElse("OPTIONAL"));
  }

  private List<String> list(String suffix, List<String> fallback) {
    List<String> values = config.list(setting(suffix));
    return values.isEmpty() ? fallback : values;
  }
}
