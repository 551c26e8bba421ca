package org.condorcod.internal.security.ssl;

import java.net.Socket;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import org.condorcod.internal.text.Log;

/**
 * Decides whether a certificate is that of the daemon we meant: it must have the host's name, and
 * be signed by a trusted authority or listed in {@code known_hosts}. This runs inside the
 * handshake, so that an impostor never sees our own certificate.
 */
final class DaemonTrust extends X509ExtendedTrustManager {
  private static final Log LOG = Log.of(DaemonTrust.class);

  private final SslSettings settings;
  private final String host;
  private final Authorities configured;
  private final KnownHosts knownHosts;

  DaemonTrust(SslSettings settings, String host) throws SslFailure {
    this.settings = settings;
    this.host = host;
    this.configured = Authorities.configured(settings);
    this.knownHosts = new KnownHosts(settings.knownHosts());
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String keyExchange)
      throws CertificateException {
    Certificates.checkDates(chain[0], "the daemon's certificate");
    if (settings.checksHost()) {
      Certificates.checkHost(chain[0], host);
    }
    // The system's authorities are many and slow to read, so they come second.
    if (!isSignedBy(configured, chain, keyExchange)
        && !(settings.trustsSystem()
            && isSignedBy(Authorities.system(settings), chain, keyExchange))) {
      checkKnown(chain, keyExchange);
    } else if (settings.trustsOnFirstUse()) {
      noteAuthority();
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String keyExchange, SSLEngine engine)
      throws CertificateException {
    checkServerTrusted(chain, keyExchange);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String keyExchange, Socket socket)
      throws CertificateException {
    checkServerTrusted(chain, keyExchange);
  }

  private static boolean isSignedBy(
      Authorities authorities, X509Certificate[] chain, String exchange) {
    try {
      authorities.check(chain, exchange);
      return true;
    } catch (CertificateException e) {
      LOG.debug(() -> "SSL: " + e.getMessage());
      return false;
    }
  }

  /** The file lists the top of the chain: the host's own authority, if it sent one. */
  private void checkKnown(X509Certificate[] chain, String keyExchange) throws CertificateException {
    X509Certificate top = chain[chain.length - 1];
    try {
      Certificates.checkDates(top, "the certificate of the daemon's authority");
      Authorities.of(top).check(chain, keyExchange);
    } catch (SslFailure e) {
      throw e;
    } catch (CertificateException e) {
      Throwable cause = e.getCause() instanceof CertPathValidatorException path ? path : e;
      throw new SslFailure(
          "the daemon's certificates are not valid: "
              + Certificates.shown(String.valueOf(cause.getMessage()))
              + ". Its AUTH_SSL_SERVER_CERTFILE must be renewed");
    }
    String encoded = Base64.getEncoder().encodeToString(top.getEncoded());
    if (settings.trustsOnFirstUse() && knownHosts.find(host).isEmpty()) {
      knownHosts.add(host, encoded);
    }
    Optional<KnownHosts.Entry> entry = knownHosts.find(host);
    if (entry.isEmpty() || !entry.get().permits(encoded)) {
      throw untrusted(top, entry);
    }
    LOG.debug(() -> "SSL: " + knownHosts + " lists the certificate of " + host);
  }

  /** Keeps a later, self-made certificate for this host from passing as a first use. */
  private void noteAuthority() {
    try {
      if (knownHosts.find(host).isEmpty()) {
        knownHosts.add(host, KnownHosts.BY_AUTHORITY);
      }
    } catch (SslFailure e) {
      LOG.debug(() -> "SSL: " + e.getMessage());
    }
  }

  private SslFailure untrusted(X509Certificate top, Optional<KnownHosts.Entry> entry) {
    List<String> sources = new ArrayList<>(configured.sources());
    if (settings.trustsSystem()) {
      sources.add("the system's authorities");
    }
    String record = "";
    if (entry.isPresent() && entry.get().method().equals("SSL")) {
      record =
          "; line "
              + entry.get().line()
              + " of "
              + knownHosts
              + (entry.get().permitted() ? " expects another certificate" : " refuses this host");
    }
    return new SslFailure(
        "the daemon's certificate, issued by "
            + Certificates.shown(top.getIssuerX500Principal().getName())
            + ", is not trusted"
            + (sources.isEmpty() ? "" : " by " + String.join(" or ", sources))
            + record
            + ". Set "
            + SslSettings.CA_FILE
            + " to the certificate of the pool's authority");
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String keyExchange)
      throws CertificateException {
    throw new CertificateException("This side is never the server");
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String keyExchange, SSLEngine engine)
      throws CertificateException {
    checkClientTrusted(chain, keyExchange);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String keyExchange, Socket socket)
      throws CertificateException {
    checkClientTrusted(chain, keyExchange);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }
}
