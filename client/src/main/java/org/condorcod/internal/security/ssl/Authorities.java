package org.condorcod.internal.security.ssl;

import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** A set of certificate authorities, found as OpenSSL finds them. */
final class Authorities {
  private static final Log LOG = Log.of(Authorities.class);

  /** The system's bundle on Debian, on Red Hat, on SUSE, and on macOS or Alpine. */
  private static final List<String> BUNDLES =
      List.of(
          "/etc/ssl/certs/ca-certificates.crt",
          "/etc/pki/tls/cert.pem",
          "/etc/ssl/ca-bundle.pem",
          "/etc/ssl/cert.pem");

  private final List<X509Certificate> certificates = new ArrayList<>();
  private final List<String> sources = new ArrayList<>();

  private Authorities() {}

  /** Those that the configuration names: the last readable file of its list, and the folders. */
  static Authorities configured(SslSettings settings) throws SslFailure {
    Authorities authorities = new Authorities();
    List<File> readable = settings.caFiles().stream().filter(File::canRead).toList();
    if (!readable.isEmpty()) {
      File file = readable.get(readable.size() - 1);
      authorities.certificates.addAll(PemFile.certificates(file));
      authorities.sources.add(file.toString());
    } else {
      settings.caFiles().forEach(file -> authorities.sources.add(file + " (cannot be read)"));
    }
    settings.caFolders().forEach(authorities::addFolder);
    return authorities;
  }

  /** The system's, or where it has none the JDK's. */
  static Authorities system(SslSettings settings) {
    Authorities authorities = new Authorities();
    Stream.concat(
            settings.systemFile().stream(), BUNDLES.stream().map(File::new).filter(File::isFile))
        .findFirst()
        .ifPresentOrElse(
            authorities::addWhatCanBeRead,
            () -> authorities.certificates.addAll(List.of(validator(null).getAcceptedIssuers())));
    settings.systemFolders().forEach(authorities::addFolder);
    return authorities;
  }

  /** That certificate alone. */
  static Authorities of(X509Certificate certificate) {
    Authorities authorities = new Authorities();
    authorities.certificates.add(certificate);
    return authorities;
  }

  /** OpenSSL trusts only the files in a folder that are named after their subject's hash. */
  private void addFolder(File folder) {
    File[] files = folder.listFiles((parent, name) -> name.matches("[0-9a-f]{8}\\.[0-9]+"));
    if (files == null || files.length == 0) {
      sources.add(folder + (files == null ? " (cannot be read)" : " (run 'openssl rehash' on it)"));
      return;
    }
    sources.add(folder.toString());
    Stream.of(files).filter(File::isFile).forEach(this::addWhatCanBeRead);
  }

  /** One odd certificate among hundreds must not make the others unusable. */
  private void addWhatCanBeRead(File file) {
    try {
      for (PemFile.Block block : PemFile.blocks(file, "CERTIFICATE")) {
        try {
          if (block.label.equals("CERTIFICATE")) {
            certificates.add(block.certificate());
          }
        } catch (SslFailure e) {
          LOG.debug(() -> "SSL: " + e.getMessage());
        }
      }
    } catch (SslFailure e) {
      LOG.debug(() -> "SSL: " + e.getMessage());
    }
  }

  /** Where they were looked for. */
  List<String> sources() {
    return sources;
  }

  /** Passes if the chain leads to one of these authorities, and is fit for a server. */
  void check(X509Certificate[] chain, String keyExchange) throws CertificateException {
    if (certificates.isEmpty()) {
      throw new CertificateException("no authority");
    }
    validator(certificates).checkServerTrusted(chain, keyExchange);
  }

  private static X509TrustManager validator(@Nullable List<X509Certificate> anchors) {
    try {
      KeyStore store = null;
      if (anchors != null) {
        store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        for (int i = 0; i < anchors.size(); i++) {
          store.setCertificateEntry("ca" + i, anchors.get(i));
        }
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(store);
      return (X509TrustManager) factory.getTrustManagers()[0];
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("This JVM cannot check certificates", e);
    }
  }
}
