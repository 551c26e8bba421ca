package org.condorcod.internal.security.ssl;

import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/** Reads a private key in any of OpenSSL's plain forms: PKCS#8, PKCS#1 for RSA, SEC 1 for EC. */
final class PrivateKeys {
  private PrivateKeys() {}

  /** The first key in the file, which must be the other half of that public key. */
  static PrivateKey read(File file, PublicKey half) throws SslFailure {
    List<PemFile.Block> blocks = PemFile.blocks(file, "PRIVATE KEY");
    if (blocks.isEmpty()) {
      throw new SslFailure(
          file
              + " has no BEGIN PRIVATE KEY line. Set "
              + SslSettings.KEY
              + " to a key in PEM form");
    }
    PemFile.Block block = blocks.get(0);
    if (block.isEncrypted()) {
      throw new SslFailure(
          "the key in "
              + file
              + " is encrypted, and no pass phrase can be asked for. Make a copy that only you can"
              + " read with 'openssl pkey -in FILE -out COPY', and name that");
    }
    byte[] bytes = block.bytes();
    try {
      byte[] pkcs8 = block.label.equals("PRIVATE KEY") ? bytes : toPkcs8(bytes, half);
      PrivateKey key =
          KeyFactory.getInstance(half.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      if (arePair(key, half)) {
        return key;
      }
    } catch (GeneralSecurityException | IOException | RuntimeException e) {
      // Providers throw unchecked exceptions at odd keys too, and any message may quote the key.
      throw notOurs(file);
    }
    throw notOurs(file);
  }

  /** The older forms are PKCS#8 without the name of the algorithm, which the public key has. */
  private static byte[] toPkcs8(byte[] bare, PublicKey half) throws IOException {
    return new PrivateKeyInfo(
            SubjectPublicKeyInfo.getInstance(half.getEncoded()).getAlgorithm(),
            ASN1Primitive.fromByteArray(bare))
        .getEncoded();
  }

  private static boolean arePair(PrivateKey key, PublicKey half) throws GeneralSecurityException {
    String algorithm =
        switch (half.getAlgorithm()) {
          case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
          case "EC" -> "SHA256withECDSA";
          default -> half.getAlgorithm();
        };
    Signature signature = Signature.getInstance(algorithm);
    signature.initSign(key);
    byte[] sample = signature.sign();
    signature.initVerify(half);
    return signature.verify(sample);
  }

  private static SslFailure notOurs(File file) {
    return new SslFailure(
        "the key in "
            + file
            + " is damaged, or is not the key of the certificate. Check "
            + SslSettings.KEY
            + ", and that your own certificate comes first in its file");
  }
}
