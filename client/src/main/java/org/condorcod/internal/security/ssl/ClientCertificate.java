package org.condorcod.internal.security.ssl;

import java.io.File;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** Our certificate and its key, shown to any daemon that asks, whichever authorities it names. */
final class ClientCertificate extends X509ExtendedKeyManager {
  private static final Log LOG = Log.of(ClientCertificate.class);
  private static final String ALIAS = "client";

  private final File file;
  private final List<X509Certificate> chain;
  private final PrivateKey key;

  private ClientCertificate(File file, File keyFile) throws SslFailure {
    this.file = file;
    this.chain = PemFile.certificates(file);
    this.key = PrivateKeys.read(keyFile, chain.get(0).getPublicKey());
    Certificates.checkDates(chain.get(0), "our certificate in " + file);
  }

  /**
   * The last pair of files that can be read. With none we stay anonymous, as HTCondor's tools do:
   * the settings often name the host's key, which only root may read.
   */
  static Optional<ClientCertificate> load(SslSettings settings) throws SslFailure {
    List<File> certificates = settings.certificates();
    List<File> keys = settings.keys();
    for (int i = Math.min(certificates.size(), keys.size()) - 1; i >= 0; i--) {
      if (certificates.get(i).canRead() && keys.get(i).canRead()) {
        return Optional.of(new ClientCertificate(certificates.get(i), keys.get(i)));
      }
    }
    String advice =
        "Set "
            + SslSettings.CERTIFICATE
            + " and "
            + SslSettings.KEY
            + " to files that you can read";
    if (settings.requiresCertificate()) {
      throw new SslFailure(
          SslSettings.REQUIRE_CERTIFICATE + " is set, and we have none. " + advice);
    }
    if (!certificates.isEmpty() && !keys.stream().anyMatch(key -> key.exists() && !key.canRead())) {
      LOG.warn(
          "SSL goes on with no certificate: "
              + certificates
              + " or its key is missing. "
              + advice
              + ".");
    }
    return Optional.empty();
  }

  @Override
  public @Nullable String chooseEngineClientAlias(
      String[] keyTypes, Principal @Nullable [] issuers, @Nullable SSLEngine engine) {
    return List.of(keyTypes).contains(key.getAlgorithm()) ? ALIAS : null;
  }

  @Override
  public @Nullable String chooseClientAlias(
      String[] keyTypes, Principal @Nullable [] issuers, @Nullable Socket socket) {
    return chooseEngineClientAlias(keyTypes, issuers, null);
  }

  @Override
  public String[] getClientAliases(String keyType, Principal @Nullable [] issuers) {
    return new String[] {ALIAS};
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return chain.toArray(new X509Certificate[0]);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return key;
  }

  @Override
  public String[] getServerAliases(String keyType, Principal @Nullable [] issuers) {
    return new String[0];
  }

  @Override
  public @Nullable String chooseServerAlias(
      String keyType, Principal @Nullable [] issuers, @Nullable Socket socket) {
    return null;
  }

  @Override
  public String toString() {
    return "our certificate in "
        + file
        + ", issued by "
        + Certificates.shown(chain.get(0).getIssuerX500Principal().getName());
  }
}
