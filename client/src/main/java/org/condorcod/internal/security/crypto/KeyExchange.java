package org.condorcod.internal.security.crypto;

import java.math.BigInteger;
import java.util.Base64;
import org.bouncycastle.math.ec.ECCurve;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.custom.sec.SecP256R1Curve;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.RandomBytes;

/**
 * One side of one ECDH exchange on P-256 (condor_secman.cpp). It uses the curve directly, as
 * BouncyCastle's table of named curves loads hundreds of classes.
 */
public final class KeyExchange {
  private static final ECCurve CURVE = new SecP256R1Curve();

  /** The base point, from SEC 2. */
  private static final ECPoint GENERATOR =
      CURVE.createPoint(
          new BigInteger("6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296", 16),
          new BigInteger("4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5", 16));

  private final BigInteger secret;

  /** Makes a new private key. */
  public KeyExchange(RandomBytes random) {
    secret = newSecret(random);
  }

  /** The value of {@code ECDHPublicKey}: the uncompressed point, in base 64. */
  public String publicKey() {
    return Base64.getEncoder().encodeToString(GENERATOR.multiply(secret).getEncoded(false));
  }

  /** The session key, given the other side's {@code ECDHPublicKey}. */
  public byte[] sessionKey(String peerKey, Cipher cipher) {
    ECPoint shared = decode(peerKey).multiply(secret).normalize();
    return Keys.derive(shared.getAffineXCoord().getEncoded(), cipher);
  }

  /** Decoding checks that the point is on the curve, which has no small subgroup. */
  private static ECPoint decode(String peerKey) {
    try {
      byte[] bytes = Base64.getMimeDecoder().decode(peerKey);
      // A single byte is the point at infinity.
      if (bytes.length > 1) {
        return CURVE.decodePoint(bytes);
      }
    } catch (IllegalArgumentException e) {
      throw invalid();
    }
    throw invalid();
  }

  private static CodException invalid() {
    return new CodException(
        Reason.PROTOCOL_ERROR,
        "The peer's ECDH key is not a point on P-256. Check that nothing on the way alters the"
            + " traffic.");
  }

  private static BigInteger newSecret(RandomBytes random) {
    BigInteger secret;
    do {
      secret = new BigInteger(1, random.next(32));
    } while (secret.signum() == 0 || secret.compareTo(CURVE.getOrder()) >= 0);
    return secret;
  }
}
