package org.condorcod.internal.security.ssl;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.condorcod.error.CodException;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;

/** The blocks of a PEM file (RFC 7468). Text between them, and white space in them, is ignored. */
final class PemFile {
  private static final Pattern MARKER =
      Pattern.compile("-----(BEGIN|END)\\h([A-Z0-9#\\h]{1,40}+)-----");
  private static final Pattern SPACE = Pattern.compile("[\\h\\v\\p{Cf}]++");

  private PemFile() {}

  /** One block. It may be a private key, so it has no text form. */
  static final class Block {
    final String label;
    private final String body;
    private final String origin;

    private Block(String label, String body, String origin) {
      this.label = label;
      this.body = body;
      this.origin = origin;
    }

    boolean isEncrypted() {
      return label.startsWith("ENCRYPTED") || body.contains(",ENCRYPTED");
    }

    byte[] bytes() throws SslFailure {
      try {
        return Base64.getDecoder().decode(SPACE.matcher(body).replaceAll(""));
      } catch (IllegalArgumentException e) {
        throw damaged();
      }
    }

    X509Certificate certificate() throws SslFailure {
      try {
        return (X509Certificate)
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(bytes()));
      } catch (CertificateException e) {
        throw damaged();
      }
    }

    SslFailure damaged() {
      return new SslFailure("the " + label + " on " + origin + " is damaged. Copy the file again");
    }
  }

  /** The blocks whose label ends with those words, in order. */
  static List<Block> blocks(File file, String kind) throws SslFailure {
    String text = read(file);
    List<Block> blocks = new ArrayList<>();
    Matcher marker = MARKER.matcher(text);
    int line = 1;
    int counted = 0;
    while (marker.find()) {
      line += (int) text.substring(counted, marker.start()).chars().filter(c -> c == '\n').count();
      counted = marker.start();
      String label = SPACE.matcher(marker.group(2)).replaceAll(" ");
      String origin = "line " + line + " of " + file;
      int from = marker.end();
      if (!marker.group(1).equals("BEGIN") || !marker.find() || !marker.group(1).equals("END")) {
        throw new SslFailure(
            "the " + label + " on " + origin + " lacks its BEGIN or END line. Copy the file again");
      }
      if (label.endsWith(kind)) {
        blocks.add(new Block(label, text.substring(from, marker.start()), origin));
      }
    }
    return blocks;
  }

  /** The file's certificates, in order; at least one. */
  static List<X509Certificate> certificates(File file) throws SslFailure {
    List<X509Certificate> certificates = new ArrayList<>();
    for (Block block : blocks(file, "CERTIFICATE")) {
      // OpenSSL's TRUSTED CERTIFICATE may carry a note that it is to be distrusted.
      if (!block.label.startsWith("TRUSTED")) {
        certificates.add(block.certificate());
      }
    }
    if (certificates.isEmpty()) {
      throw new SslFailure(file + " has no BEGIN CERTIFICATE line. Name a certificate in PEM form");
    }
    return certificates;
  }

  private static String read(File file) throws SslFailure {
    try {
      return TextFile.read(file.toPath(), Limits.CREDENTIAL_BYTES);
    } catch (CodException | InvalidPathException e) {
      throw new SslFailure(
          e.getMessage() + " A file in DER or PKCS#12 form must be converted to PEM with openssl");
    }
  }
}
