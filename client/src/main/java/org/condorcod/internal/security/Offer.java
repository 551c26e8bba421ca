package org.condorcod.internal.security;

import java.util.List;
import java.util.StringJoiner;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Command;

/** The terms on which we ask for a new session for a command (condor_secman.cpp). */
record Offer(
    Command command,
    Level authentication,
    Level encryption,
    Level integrity,
    List<Cipher> ciphers) {

  /** Terms that no daemon's policy conflicts with, so that its answer shows that policy. */
  Offer lenient() {
    return new Offer(
        command,
        lenient(authentication),
        lenient(encryption),
        lenient(integrity),
        List.of(Cipher.values()));
  }

  private static Level lenient(Level level) {
    return level == Level.REQUIRED ? Level.PREFERRED : level.atLeast(Level.OPTIONAL);
  }

  /** Before 23.10 a key needs authentication. Later daemons read {@code AuthenticationNew}. */
  Level authenticationBefore2310() {
    return authentication.atLeast(encryption).atLeast(integrity);
  }

  Offer with(Command other) {
    return new Offer(other, authentication, encryption, integrity, ciphers);
  }

  Offer with(Cipher only) {
    return new Offer(command, authentication, encryption, integrity, List.of(only));
  }

  /**
   * The terms as attributes. Every method is listed, since the daemon names only those of its own
   * that we list, and a failure should name them all. Which are tried is settled later.
   */
  ClassAd.Builder attributes() {
    StringJoiner methods = new StringJoiner(",");
    for (Method method : Method.values()) {
      methods.add(method.wireName());
    }
    return ClassAd.builder()
        .set("NewSession", "YES")
        .set("Enact", "NO")
        .set("Subsystem", "TOOL")
        .set("OutgoingNegotiation", "REQUIRED")
        .set("Authentication", authenticationBefore2310().name())
        .set("AuthenticationNew", authentication.name())
        .set("Encryption", encryption.name())
        .set("Integrity", integrity.name())
        .set("AuthMethods", methods.toString())
        .set("CryptoMethods", names(ciphers));
  }

  static String names(List<Cipher> ciphers) {
    StringJoiner names = new StringJoiner(",");
    for (Cipher cipher : ciphers) {
      names.add(cipher.wireName());
    }
    return names.toString();
  }
}
