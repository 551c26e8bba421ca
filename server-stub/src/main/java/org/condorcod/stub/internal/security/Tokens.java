package org.condorcod.stub.internal.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;
import org.condorcod.internal.security.token.TokenKeys;
import org.condorcod.internal.wire.RandomBytes;

/**
 * Issues IDTOKENS under a key that never leaves this object. A user has only one token, so one is
 * checked by issuing it again, and no untrusted text is parsed.
 */
public final class Tokens {
  private static final RandomBytes RANDOM = new RandomBytes(new SecureRandom());
  static final String KEY_ID = "POOL";

  private final String issuer;
  private final String userDomain;
  private final byte[] signingKey = RANDOM.next(32);
  private final long issuedAt = Instant.now().getEpochSecond();

  /** Tokens of that trust domain, for users in {@code userDomain}. */
  public Tokens(String issuer, String userDomain) {
    this.issuer = issuer;
    this.userDomain = userDomain;
  }

  /** Whether a token can be issued for that name. */
  public static boolean isUserName(String name) {
    return name.matches("[A-Za-z0-9._-]{1,64}");
  }

  /** The token of a user, whose name must pass {@link #isUserName}. */
  public String issue(String user) {
    String text = signedText(user);
    return text + "." + base64(sign(text));
  }

  String issuer() {
    return issuer;
  }

  String userDomain() {
    return userDomain;
  }

  /** The keys that the holder of that token knows, if it is the token of that user. */
  Optional<TokenKeys> keys(String user, String signedText) {
    return isUserName(user) && signedText(user).equals(signedText)
        ? Optional.of(new TokenKeys(signedText, sign(signedText)))
        : Optional.empty();
  }

  private String signedText(String user) {
    String header = "{\"alg\":\"HS256\",\"kid\":\"" + KEY_ID + "\"}";
    String payload =
        "{\"iat\":%s,\"iss\":\"%s\",\"sub\":\"%s@%s\"}"
            .formatted(issuedAt, issuer, user, userDomain);
    return base64(header.getBytes(UTF_8)) + "." + base64(payload.getBytes(UTF_8));
  }

  private byte[] sign(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    HMac mac = new HMac(new SHA256Digest());
    mac.init(new KeyParameter(signingKey));
    mac.update(bytes, 0, bytes.length);
    byte[] signature = new byte[mac.getMacSize()];
    mac.doFinal(signature, 0);
    return signature;
  }

  private static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
