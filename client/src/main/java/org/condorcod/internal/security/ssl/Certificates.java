package org.condorcod.internal.security.ssl;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.x500.AttributeTypeAndValue;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.util.IPAddress;

/** Checks on one certificate: its dates, and the host that it is for. */
final class Certificates {
  private static final int MAX_SHOWN_CHARS = 200;

  private Certificates() {}

  static void checkDates(X509Certificate certificate, String what) throws SslFailure {
    Instant now = Instant.now();
    Instant from = certificate.getNotBefore().toInstant();
    Instant to = certificate.getNotAfter().toInstant();
    if (now.isAfter(to)) {
      throw new SslFailure(what + " expired at " + to + ". It must be renewed");
    }
    if (now.isBefore(from)) {
      throw new SslFailure(what + " is not valid before " + from + ". Check this machine's clock");
    }
  }

  /**
   * As in condor_auth_ssl.cpp, a DNS name in the certificate must match, or else its common name.
   * An IP address, which HTCondor never accepts, must be in the certificate as one.
   */
  static void checkHost(X509Certificate certificate, String host)
      throws SslFailure, CertificateParsingException {
    List<String> names = new ArrayList<>();
    Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
    boolean numeric = IPAddress.isValid(host);
    for (List<?> alternative : alternatives == null ? List.<List<?>>of() : alternatives) {
      int type = (Integer) alternative.get(0);
      if (type == GeneralName.dNSName || type == GeneralName.iPAddress) {
        String name = String.valueOf(alternative.get(1));
        boolean dns = type == GeneralName.dNSName;
        if (dns ? !numeric && matches(name, host) : numeric && isSameAddress(name, host)) {
          return;
        }
        names.add(name);
      }
    }
    String common = commonName(certificate);
    if (lower(common).equals(lower(host))) {
      return;
    }
    if (!common.isEmpty() && !names.contains(common)) {
      names.add(common);
    }
    throw new SslFailure(
        "the daemon's certificate is for "
            + shown(String.join(", ", names))
            + ", not for '"
            + host
            + "'. Check the address and its alias=, or have a certificate issued for that name");
  }

  /** A {@code *} at the end of a label stands for the rest of that one label. */
  static boolean matches(String pattern, String host) {
    String[] wanted = lower(pattern).split("\\.", -1);
    String[] labels = lower(host).split("\\.", -1);
    boolean same = wanted.length == labels.length;
    for (int i = 0; same && i < wanted.length; i++) {
      same =
          wanted[i].endsWith("*")
              ? labels[i].startsWith(wanted[i].substring(0, wanted[i].length() - 1))
              : labels[i].equals(wanted[i]);
    }
    return same;
  }

  private static boolean isSameAddress(String one, String other) {
    return IPAddress.isValid(one)
        && new GeneralName(GeneralName.iPAddress, one)
            .equals(new GeneralName(GeneralName.iPAddress, other));
  }

  private static String commonName(X509Certificate certificate) {
    X500Name subject = X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
    for (RDN part : subject.getRDNs(BCStyle.CN)) {
      for (AttributeTypeAndValue pair : part.getTypesAndValues()) {
        if (pair.getType().equals(BCStyle.CN) && pair.getValue() instanceof ASN1String text) {
          return text.getString();
        }
      }
    }
    return "";
  }

  /** Lower case without a last dot. Letters outside ASCII stay as they are. */
  private static String lower(String name) {
    String plain = name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
    return plain.replaceAll("[^\\p{ASCII}]", "?").toLowerCase(Locale.ROOT);
  }

  /** Text from a certificate, made safe for a message. */
  static String shown(String text) {
    String cut =
        text.length() > MAX_SHOWN_CHARS ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text;
    return "'" + cut.replaceAll("\\p{C}", "?") + "'";
  }
}
