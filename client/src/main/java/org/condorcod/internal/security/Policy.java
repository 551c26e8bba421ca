package org.condorcod.internal.security;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.auth.AllowedMethods;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Failures;
import org.condorcod.internal.wire.RandomBytes;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code SEC_CLIENT_} and {@code SEC_DEFAULT_} settings allow and demand. As for
 * HTCondor's tools, {@code SEC_READ_} and {@code SEC_WRITE_} settings do not count: they are for a
 * daemon's incoming commands. Thread-safe.
 */
public final class Policy {
  /** HTCondor's tools ask for a minute, as their sessions end with them. Ours are reused. */
  static final Duration DEFAULT_SESSION = Duration.ofMinutes(10);

  private static final Duration LONGEST_SESSION = Duration.ofDays(1);

  private final Config config;
  private final RandomBytes random;
  private final Level authentication;
  private final Level encryption;
  private final Level integrity;
  private final AllowedMethods methods;
  private final List<Cipher> ciphers = new ArrayList<>();

  public Policy(Config config, @Nullable String onlyTokens, RandomBytes random) {
    this.config = config;
    this.random = random;
    encryption = level("ENCRYPTION");
    integrity = level("INTEGRITY");
    authentication = level("AUTHENTICATION");
    methods =
        new AllowedMethods(
            config,
            setting("AUTHENTICATION_METHODS"),
            onlyTokens,
            authentication == Level.REQUIRED,
            random);
    for (String name : list("CRYPTO_METHODS", List.of("AES", "BLOWFISH", "3DES"))) {
      Optional<Cipher> cipher = Cipher.named(name);
      if (cipher.isPresent()) {
        ciphers.add(cipher.get());
      }
    }
  }

  /** The offer for a new session. A COD command always needs authentication. */
  Offer offer(Command command) {
    if (command.isForStarter()) {
      return starterOffer(command);
    }
    Level needed = command == Command.CA_AUTH_CMD ? Level.REQUIRED : encryption.atLeast(integrity);
    if (authentication != Level.NEVER) {
      // A recent daemon can agree on a key with a reader that has no credential.
      Level level =
          command != Command.CA_AUTH_CMD && needed == Level.REQUIRED ? Level.PREFERRED : needed;
      return new Offer(command, authentication.atLeast(level), encryption, integrity, ciphers);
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

  /** A starter hangs up on a client that does not demand authentication and encryption. */
  private Offer starterOffer(Command command) {
    if (authentication == Level.NEVER || encryption == Level.NEVER) {
      throw new CodException(
          Reason.INVALID_CONFIG,
          setting(authentication == Level.NEVER ? "AUTHENTICATION" : "ENCRYPTION")
              + " is NEVER, but a job's starter needs authentication and encryption. Set it to"
              + " OPTIONAL.");
    }
    return new Offer(command, Level.REQUIRED, Level.REQUIRED, integrity, ciphers);
  }

  /** Refuses a session that has more or less of a feature than the settings allow. */
  void check(String feature, Level ours, boolean on, String whose) {
    if (ours == (on ? Level.NEVER : Level.REQUIRED)) {
      throw new CodException(
          Reason.SECURITY_MISMATCH,
          whose
              + (on ? " demands " : " turns off ")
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
            + Failures.name(daemon)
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

  AllowedMethods methods() {
    return methods;
  }

  RandomBytes random() {
    return random;
  }

  Duration sessionDuration() {
    long seconds = config.integer(setting("SESSION_DURATION"), DEFAULT_SESSION.toSeconds());
    return Duration.ofSeconds(Math.max(0, Math.min(seconds, LONGEST_SESSION.toSeconds())));
  }

  /** Text that changes with any setting that affects a session. */
  String fingerprint() {
    return List.of(authentication, encryption, integrity, methods, ciphers, sessionDuration())
        .toString();
  }

  /** The name of the setting that applies, or else of the one to set. */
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
