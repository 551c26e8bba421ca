package org.condorcod.internal.security.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import org.bouncycastle.crypto.digests.SHA1Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.util.Arrays;

/**
 * The proofs by which client and daemon show each other that they know a token's signature, without
 * sending it (AKEP2, in condor_auth_passwd.cpp). Both sides use this class.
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

  private final byte[] proofKey;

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

  private byte[] mac(String names, byte[] nonces) {
    byte[] text = names.getBytes(UTF_8);
    HMac mac = new HMac(new SHA1Digest());
    mac.init(new KeyParameter(proofKey));
    mac.update(text, 0, text.length);
    mac.update((byte) 0);
    mac.update(nonces, 0, nonces.length);
    byte[] proof = new byte[mac.getMacSize()];
    mac.doFinal(proof, 0);
    return proof;
  }

  private static byte[] hkdf(byte[] secret, byte[] salt, String info) {
    HKDFBytesGenerator generator = new HKDFBytesGenerator(new SHA256Digest());
    generator.init(new HKDFParameters(secret, salt, info.getBytes(UTF_8)));
    byte[] key = new byte[KEY_BYTES];
    generator.generateBytes(key, 0, key.length);
    return key;
  }
}
