package org.condorcod.internal.security.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA1Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.util.Arrays;

/**
 * The proofs by which client and daemon show each other that they know a token's signature or the
 * pool's password, without sending it (AKEP2, in condor_auth_passwd.cpp). Both sides use this
 * class.
 */
public final class TokenKeys {
  /** The length of each side's random challenge. */
  public static final int NONCE_BYTES = 256;

  private static final int KEY_BYTES = 32;

  /** A constant of the protocol, which begins the salt. */
  private static final String SALT =
      "PkpQIEfV9OXcfGm7UhDLthZ63YCE992e860synHSg90RSk+7ex7pCt+oYsRDBN5Uc6MXL3Nc"
          + "LLtud1tdQNOfrOhzGCUj+SUrYjvg1LFno6gEDKz+6e49oCwKu/TZ2LEfiQBMlDkjzl2VCLs/"
          + "BLxmo/ogoTpBbF5vTg0xh9Rfx4M1xeSF2yxaNxeXDMJue2udGWW0emffd6MfIvCKbAulcJei"
          + "GpynxgQk9yc5q1y5FaQYW9EJgo415CEIq4UcCKPf/eDjsG89OTjNrW3275pvbcLLdPAihRLr"
          + "ej1oIwEGhLAVwSrDAUxPn5OOOE2tHjvXRf+MFB/XC0ZbqK9dG5i0sQ==";

  /** A second constant of the protocol, which only PASSWORD uses. */
  private static final String WRAPPING_SEED =
      "AQAmrXXfxsGQpaJmsNG12GD3z6OEZyBVAc1GDUqI1HP6UuCz6RQeM8l9hR7uLdM2MvOIZ2jv"
          + "AQ7I391mit6S1cNDCLskOJXYTteF4nJozF7nVg3kmCj6t2bCrYwLLAr7Q1w4LbXS/zaorq1Y"
          + "IEcKmtRdeYVvXi7OiUvSUHkp3PJvfQnwAo8axNlx9IIMX1Rxfp3Nq+shX2FlXerUtyw9O19m"
          + "+kswuFiI1i+s1BKcEwSRn2mtbYwsQ9nOXNsx1FgDUsc2K42At+8bul1nZmCpRHZFAvkdHTxU"
          + "kQwIi8y3KxGUil4aHc0ENpwX0piATCFueiaQuMDpcDYzANCS3yT7jA==";

  private final byte[] proofKey;

  private TokenKeys(byte[] proofKey) {
    this.proofKey = proofKey;
  }

  /** The keys of the PASSWORD method. */
  public static TokenKeys ofPassword(byte[] password) {
    return new TokenKeys(hmac(Base64.getDecoder().decode(SALT), password));
  }

  /** The keys of the token that has this {@code header.payload} and this signature. */
  public TokenKeys(String signedText, byte[] signature) {
    byte[] salt = Arrays.concatenate(Base64.getDecoder().decode(SALT), signedText.getBytes(UTF_8));
    proofKey = hkdf(signature, salt, "master ka");
  }

  /** What the daemon sends to prove itself. */
  public byte[] serverProof(String client, String server, byte[] clientNonce, byte[] serverNonce) {
    return mac(client + ' ' + server, Arrays.concatenate(clientNonce, serverNonce));
  }

  /** What the client answers, once the daemon has proved itself. */
  public byte[] clientProof(String client, byte[] serverNonce) {
    return mac(client, serverNonce);
  }

  /** The 3DES key under which a daemon without ECDH sends the session's key. */
  public static byte[] wrappingKey(byte[] serverNonce) {
    return hkdf(serverNonce, "session key".getBytes(UTF_8), "htcondor");
  }

  /** The same for the PASSWORD method. */
  public static byte[] wrappingKey(byte[] password, byte[] serverNonce) {
    return hmac(hmac(Base64.getDecoder().decode(WRAPPING_SEED), password), serverNonce);
  }

  /** The HS256 signature that the pool's signing key gives a token. */
  static byte[] sign(byte[] signingKey, String signedText) {
    byte[] key = hkdf(signingKey, "htcondor".getBytes(UTF_8), "master jwt");
    return hmac(new SHA256Digest(), key, signedText.getBytes(UTF_8));
  }

  private byte[] mac(String names, byte[] nonces) {
    return hmac(proofKey, Arrays.concatenate((names + '\0').getBytes(UTF_8), nonces));
  }

  private static byte[] hmac(byte[] key, byte[] data) {
    return hmac(new SHA1Digest(), key, data);
  }

  private static byte[] hmac(Digest digest, byte[] key, byte[] data) {
    HMac mac = new HMac(digest);
    mac.init(new KeyParameter(key));
    mac.update(data, 0, data.length);
    byte[] result = new byte[mac.getMacSize()];
    mac.doFinal(result, 0);
    return result;
  }

  private static byte[] hkdf(byte[] secret, byte[] salt, String info) {
    HKDFBytesGenerator generator = new HKDFBytesGenerator(new SHA256Digest());
    generator.init(new HKDFParameters(secret, salt, info.getBytes(UTF_8)));
    byte[] key = new byte[KEY_BYTES];
    generator.generateBytes(key, 0, key.length);
    return key;
  }
}
