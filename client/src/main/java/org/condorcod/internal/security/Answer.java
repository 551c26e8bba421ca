package org.condorcod.internal.security;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.wire.Cipher;
import org.jspecify.annotations.Nullable;

/** The terms that a daemon chose, from our {@link Offer} and its own policy. */
record Answer(ClassAd ad) {
  boolean authentication() {
    return isOn("Authentication");
  }

  boolean encryption() {
    return isOn("Encryption");
  }

  boolean integrity() {
    return isOn("Integrity");
  }

  /** The cipher that the daemon chose. One before 9.0 answers with a list, and uses the first. */
  @Nullable Cipher cipher() {
    List<Cipher> chosen = ciphers("CryptoMethods");
    return chosen.isEmpty() ? null : chosen.get(0);
  }

  /** Those of the offered ciphers that the daemon has. */
  List<Cipher> commonCiphers() {
    return ciphers(ad.has("CryptoMethodsList") ? "CryptoMethodsList" : "CryptoMethods");
  }

  /** Whether the daemon chose another cipher, though it has AES and that is our first choice. */
  boolean skipsAes(Offer offer) {
    return offer.ciphers().indexOf(Cipher.AES) == 0
        && cipher() != null
        && cipher() != Cipher.AES
        && commonCiphers().contains(Cipher.AES);
  }

  /** Whether the session needs a key, but no cipher was agreed. */
  boolean lacksCipher() {
    return cipher() == null && (encryption() || integrity());
  }

  /** Refuses terms that {@code wanted} does not allow. */
  void check(Offer wanted, Policy policy, DaemonAddress from) {
    String daemon = "The daemon at " + from;
    if (wanted.command().isForStarter() && !(authentication() && encryption())) {
      throw new CodException(
          Reason.SECURITY_MISMATCH,
          "The job's starter at "
              + from
              + " turns off "
              + (authentication() ? "encryption" : "authentication")
              + ", but serves the job's owner only with it. On that machine, SEC_READ_AUTHENTICATION and SEC_READ_ENCRYPTION must not be NEVER.");
    }
    policy.check("AUTHENTICATION", wanted.authentication(), authentication(), daemon);
    if (lacksCipher()
        || (cipher() != null && Collections.disjoint(commonCiphers(), wanted.ciphers()))) {
      throw policy.noCommonCipher(daemon, Offer.names(commonCiphers()));
    }
    // With AES a daemon turns both on, whatever either side asked for.
    if (!(cipher() == Cipher.AES && encryption() && integrity())) {
      policy.check("ENCRYPTION", wanted.encryption(), encryption(), daemon);
      policy.check("INTEGRITY", wanted.integrity(), integrity(), daemon);
    }
  }

  /** The methods that the daemon accepts, in its order. */
  List<Method> methods() {
    List<String> names = HandshakeMode.items(ad, "AuthMethodsList");
    List<Method> methods = new ArrayList<>();
    for (String name : names.isEmpty() ? HandshakeMode.items(ad, "AuthMethods") : names) {
      Method method = Method.named(name).orElse(null);
      if (method != null && !methods.contains(method)) {
        methods.add(method);
      }
    }
    return methods;
  }

  /** How long the session lasts at least, even if it is not used. */
  long lifetimeSeconds() {
    try {
      long duration = Integer.parseInt(ad.string("SessionDuration").orElse("0"));
      long lease = ad.integer("SessionLease").orElse(0);
      return lease > 0 ? Math.min(duration, lease) : duration;
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  private boolean isOn(String feature) {
    return ad.string(feature).orElse("").equalsIgnoreCase("YES");
  }

  private List<Cipher> ciphers(String attribute) {
    List<Cipher> ciphers = new ArrayList<>();
    for (String name : HandshakeMode.items(ad, attribute)) {
      Cipher.named(name).ifPresent(ciphers::add);
    }
    return ciphers;
  }

  @Override
  public String toString() {
    return String.join(", ", ad.toBuilder().remove("ECDHPublicKey").build().lines());
  }
}
