package org.condorcod.internal.security;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.SessionInfo;
import org.condorcod.internal.security.crypto.Keys;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Protection;

/** The session that a claim id defines, with no handshake (condor_secman.cpp). */
final class ClaimSession {
  private static final String WHOSE = "The session in this claim id";

  private ClaimSession() {}

  static Session of(ClaimId id, SessionInfo info, Policy policy) {
    Instant expires = info.expires().orElse(Instant.MAX);
    if (expires.isBefore(Instant.now())) {
      throw new CodException(
          Reason.CLAIM_NOT_FOUND,
          "The session in the id " + id + " expired at " + expires + ". Get the current id.");
    }
    String text = id.reveal();
    String sessionId = text.substring(0, text.indexOf("#[", text.indexOf('>')));
    Cipher cipher = cipher(info, policy);
    Protection protection =
        new Protection(
            cipher,
            Keys.ofClaim(text.substring(text.lastIndexOf(']') + 1), cipher),
            info.encryption().orElse(isWanted(policy.encryption())),
            info.integrity().orElse(isWanted(policy.integrity())));
    if (!protection.encrypted()) {
      policy.check("ENCRYPTION", policy.encryption(), false, WHOSE);
    }
    if (!protection.integrity()) {
      policy.check("INTEGRITY", policy.integrity(), false, WHOSE);
    }
    String version = info.version().map(number -> "$CondorVersion: " + number + " $").orElse("");
    return new Session(sessionId, protection, "", version, "MATCH", Set.of(), Long.MAX_VALUE);
  }

  static CodException stale(ClaimId id) {
    return new CodException(
        Reason.CLAIM_NOT_FOUND,
        "The id "
            + id
            + " is stale: the startd no longer knows the session in it. The claim has ended, or"
            + " the startd has restarted; get the slot's current id.");
  }

  /** The startd has a key for each cipher that the id lists, and we say which one we use. */
  private static Cipher cipher(SessionInfo info, Policy policy) {
    // An id that names none is from before AES.
    List<String> names = info.cryptoMethods().isEmpty() ? List.of("3DES") : info.cryptoMethods();
    List<Cipher> usable = new ArrayList<>();
    for (String name : names) {
      Cipher.named(name).filter(policy::allows).ifPresent(usable::add);
    }
    if (usable.isEmpty()) {
      throw policy.noCommonCipher(WHOSE, String.join(",", names));
    }
    return usable.contains(Cipher.AES) ? Cipher.AES : usable.get(0);
  }

  /** Where the id does not say, HTCondor assumes that the startd has our own settings. */
  private static boolean isWanted(Level level) {
    return level.compareTo(Level.PREFERRED) >= 0;
  }
}
