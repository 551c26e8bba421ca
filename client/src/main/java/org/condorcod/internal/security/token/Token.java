package org.condorcod.internal.security.token;

import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** One IDTOKEN. Its signature is the secret, and never leaves this class but as keys. */
public final class Token {
  private static final int MAX_SHOWN_CHARS = 100;

  private final String origin;
  private final String signedText;
  private final TokenClaims claims;
  private final byte[] signature;

  private Token(String origin, String signedText, TokenClaims claims, byte[] signature) {
    this.origin = origin;
    this.signedText = signedText;
    this.claims = claims;
    this.signature = signature;
  }

  /** Empty unless the text is a JWT. One whose signature is damaged is kept, to be explained. */
  static Optional<Token> parse(String text, String origin) {
    int dot = text.indexOf('.', text.indexOf('.') + 1);
    String signedText = dot < 0 ? text : text.substring(0, dot);
    Optional<TokenClaims> claims = TokenClaims.parse(signedText);
    if (claims.isEmpty()) {
      return Optional.empty();
    }
    byte[] signature;
    try {
      signature = Base64.getUrlDecoder().decode(dot < 0 ? "" : text.substring(dot + 1));
    } catch (IllegalArgumentException e) {
      signature = new byte[0];
    }
    return Optional.of(new Token(origin, signedText, claims.get(), signature));
  }

  /** The token's header and payload, which is all of it that is ever sent. */
  public String signedText() {
    return signedText;
  }

  /** The token's claims. */
  public TokenClaims claims() {
    return claims;
  }

  boolean isSigned() {
    return signature.length > 0;
  }

  /** The keys that the signature gives. */
  public TokenKeys keys() {
    return new TokenKeys(signedText, signature);
  }

  /** Why a daemon of that trust domain and with those keys would refuse it; each may be empty. */
  Optional<String> unfitFor(String trustDomain, List<String> keyIds, Instant now) {
    int signatureBytes =
        switch (claims.algorithm()) {
          case "HS256" -> 32;
          case "HS384" -> 48;
          case "HS512" -> 64;
          default -> 0;
        };
    if (signatureBytes == 0) {
      return Optional.of("is not an IDTOKEN: it is signed with " + shown(claims.algorithm()));
    }
    if (signature.length != signatureBytes) {
      return Optional.of("is cut short, or damaged at its end");
    }
    if (claims.keyId().isEmpty() || claims.subject().isEmpty() || claims.subject().contains("\0")) {
      return Optional.of("names no " + (claims.keyId().isEmpty() ? "signing key" : "user"));
    }
    if (!trustDomain.isEmpty() && !trustDomain.equals(claims.issuer())) {
      return Optional.of(
          "is for the trust domain " + shown(claims.issuer()) + ", not " + shown(trustDomain));
    }
    if (!keyIds.isEmpty() && !keyIds.contains(claims.keyId())) {
      return Optional.of(
          "is signed with the key "
              + shown(claims.keyId())
              + ", and the daemon has only "
              + shown(String.join(", ", keyIds)));
    }
    if (claims.expires().isPresent()
        && now.getEpochSecond() > claims.expires().get().getEpochSecond()) {
      return Optional.of("expired at " + claims.expires().get());
    }
    return Optional.empty();
  }

  /** Text from a file or a daemon, made safe for a message. */
  private static String shown(String text) {
    StringBuilder shown = new StringBuilder("'");
    for (int i = 0; i < Math.min(text.length(), MAX_SHOWN_CHARS); i++) {
      shown.append(Character.isISOControl(text.charAt(i)) ? '?' : text.charAt(i));
    }
    return shown.append(text.length() > MAX_SHOWN_CHARS ? "...'" : "'").toString();
  }

  /** Where the token was found. */
  @Override
  public String toString() {
    return origin;
  }
}
