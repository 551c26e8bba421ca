package org.condorcod.internal.security.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;

/** Tokens with a signature that is no secret. */
public final class TestTokens {
  private TestTokens() {}

  public static byte[] signature() {
    byte[] signature = new byte[32];
    Arrays.fill(signature, (byte) 0x5a);
    return signature;
  }

  /** A token of the trust domain pool.test and the key POOL. */
  public static String of(String user) {
    return of("POOL", "{\"iss\":\"pool.test\",\"sub\":\"" + user + "\"}");
  }

  public static String of(String keyId, String payload) {
    return encode(("{\"alg\":\"HS256\",\"kid\":\"" + keyId + "\"}").getBytes(UTF_8))
        + "."
        + encode(payload.getBytes(UTF_8))
        + "."
        + encode(signature());
  }

  public static String signedText(String token) {
    return token.substring(0, token.lastIndexOf('.'));
  }

  public static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
