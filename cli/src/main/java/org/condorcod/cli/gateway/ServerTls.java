package org.condorcod.cli.gateway;

import io.grpc.InsecureServerCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.util.CertificateUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Reads the server's PEM files, so that a bad file is reported at the start and not in each
 * handshake.
 */
final class ServerTls {
  private static final int FILE_BYTES = 1 << 20;

  private ServerTls() {}

  static ServerCredentials credentials(Endpoint.@Nullable Tls files) {
    if (files == null) {
      return InsecureServerCredentials.create();
    }
    byte[] chain = read(files.certificates());
    byte[] key = read(files.key());
    try {
      if (!arePair(publicKey(chain, files.certificates()), privateKey(key, files.key()))) {
        throw unusable(
            files.key(),
            "is not the key of the first certificate in "
                + files.certificates()
                + ". Put the server's own certificate first.");
      }
      return TlsServerCredentials.create(
          new ByteArrayInputStream(chain), new ByteArrayInputStream(key));
    } catch (IOException e) {
      throw new AssertionError("Arrays cannot fail to be read", e);
    }
  }

  private static byte[] read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(FILE_BYTES);
    } catch (IOException e) {
      throw unusable(file, "cannot be read. Check its name and permissions.");
    }
  }

  private static PublicKey publicKey(byte[] pem, Path file) {
    try {
      X509Certificate[] chain = CertificateUtils.getX509Certificates(new ByteArrayInputStream(pem));
      return chain[0].getPublicKey();
    } catch (GeneralSecurityException | IndexOutOfBoundsException e) {
      throw unusable(file, "holds no certificate. Give the server's chain alone, in PEM.");
    }
  }

  private static PrivateKey privateKey(byte[] pem, Path file) {
    try {
      return CertificateUtils.getPrivateKey(new ByteArrayInputStream(pem));
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw unusable(
          file,
          "holds no RSA or EC key under BEGIN PRIVATE KEY. Convert a key in another form, or an"
              + " encrypted one, with: openssl pkcs8 -topk8 -nocrypt");
    }
  }

  private static boolean arePair(PublicKey shown, PrivateKey held) {
    try {
      Signature signature =
          Signature.getInstance(
              held.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
      signature.initSign(held);
      byte[] signed = signature.sign();
      signature.initVerify(shown);
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static CodException unusable(Path file, String problem) {
    return new CodException(Reason.FILE_ERROR, "The TLS file " + file + " " + problem);
  }
}
