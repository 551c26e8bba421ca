package org.condorcod.internal.security.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.wire.Command;

/**
 * A token's claims. They are not secret, and are not verified here. A missing claim is the empty
 * string.
 *
 * @param subject the user that it stands for; for a token with none, its own id
 * @param scope the access that it is limited to, such as {@code condor:/READ condor:/WRITE}
 */
public record TokenClaims(
    String algorithm,
    String keyId,
    String issuer,
    String subject,
    String scope,
    Optional<Instant> expires) {
  private static final double LAST_SECOND = 253_402_300_799.0; // of the year 9999

  /** Reads {@code header.payload}: a token without its signature. Empty if it is not that. */
  public static Optional<TokenClaims> parse(String signedText) {
    int dot = signedText.indexOf('.');
    if (dot < 0 || signedText.length() > Limits.TOKEN_CHARS) {
      return Optional.empty();
    }
    try {
      Map<String, String> header = members(signedText.substring(0, dot));
      Map<String, String> payload = members(signedText.substring(dot + 1));
      String expires = payload.get("exp");
      return Optional.of(
          new TokenClaims(
              header.getOrDefault("alg", ""),
              header.getOrDefault("kid", ""),
              payload.getOrDefault("iss", ""),
              payload.getOrDefault("sub", payload.getOrDefault("jti", "")),
              payload.getOrDefault("scope", ""),
              expires == null ? Optional.empty() : Optional.of(time(expires))));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Whether the scope, if there is one, includes that level of access or one that implies it. */
  public boolean allows(Command.Access access) {
    List<String> levels = List.of(scope.replace("condor:/", "").split("[ ,]", -1));
    boolean writes =
        levels.contains("WRITE") || levels.contains("DAEMON") || levels.contains("ADMINISTRATOR");
    return scope.isEmpty()
        || levels.contains(access.name())
        || (writes && (access == Command.Access.READ || access == Command.Access.WRITE));
  }

  private static Map<String, String> members(String part) {
    return FlatJson.parse(new String(Base64.getUrlDecoder().decode(part), UTF_8));
  }

  private static Instant time(String seconds) {
    return Instant.ofEpochSecond(
        (long) Math.max(0, Math.min(Double.parseDouble(seconds), LAST_SECOND)));
  }
}
