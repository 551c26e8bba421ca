package org.condorcod.internal.security.ssl;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import org.condorcod.internal.config.Config;

/** The settings that HTCondor's SSL client obeys (condor_auth_ssl.cpp). Loads no TLS class. */
public final class SslSettings {
  static final String CA_FILE = "AUTH_SSL_CLIENT_CAFILE";
  static final String CA_FOLDER = "AUTH_SSL_CLIENT_CADIR";
  static final String CERTIFICATE = "AUTH_SSL_CLIENT_CERTFILE";
  static final String KEY = "AUTH_SSL_CLIENT_KEYFILE";
  static final String REQUIRE_CERTIFICATE = "AUTH_SSL_REQUIRE_CLIENT_CERTIFICATE";

  private final Config config;
  private final boolean bearerToken;

  /** The settings in that configuration. */
  public SslSettings(Config config) {
    this(config, false);
  }

  private SslSettings(Config config, boolean bearerToken) {
    this.config = config;
    this.bearerToken = bearerToken;
  }

  /**
   * Stricter settings, for sending a bearer token. No host is trusted at first sight, and the
   * system's authorities count only if the host's name is checked. No certificate of ours is sent.
   */
  public static SslSettings forBearerToken(Config config) {
    return new SslSettings(config, true);
  }

  /** Whether a certificate of ours is configured. */
  public boolean namesCertificate() {
    return !certificates().isEmpty();
  }

  /** Every file and folder that affects who we are, or whom we trust. */
  public List<File> places() {
    List<File> places = new ArrayList<>(certificates());
    places.addAll(keys());
    places.addAll(caFiles());
    places.addAll(caFolders());
    places.add(knownHosts());
    return places;
  }

  /** The other settings that affect whom we trust, as text. */
  public String switches() {
    return checksHost()
        + " "
        + trustsOnFirstUse()
        + " "
        + trustsSystem()
        + " "
        + systemFile()
        + " "
        + systemFolders();
  }

  List<File> certificates() {
    return credentialFiles(CERTIFICATE);
  }

  List<File> keys() {
    return credentialFiles(KEY);
  }

  boolean requiresCertificate() {
    return !bearerToken && config.bool(REQUIRE_CERTIFICATE, false);
  }

  List<File> caFiles() {
    return split(config.get(CA_FILE), ",");
  }

  List<File> caFolders() {
    return split(config.get(CA_FOLDER), File.pathSeparator);
  }

  boolean trustsSystem() {
    return config.bool("AUTH_SSL_CLIENT_USE_DEFAULT_CAS", true) && (checksHost() || !bearerToken);
  }

  /** OpenSSL's own way to move the system's authorities. */
  List<File> systemFile() {
    return split(config.environment("SSL_CERT_FILE"), "");
  }

  List<File> systemFolders() {
    return split(config.environment("SSL_CERT_DIR"), File.pathSeparator);
  }

  boolean checksHost() {
    return !config.bool("SSL_SKIP_HOST_CHECK", false);
  }

  boolean trustsOnFirstUse() {
    return !bearerToken && config.bool("BOOTSTRAP_SSL_SERVER_TRUST", false);
  }

  /** The one file that HTCondor's tools would use (ca_utils.cpp). */
  File knownHosts() {
    Optional<String> named = config.get("SEC_KNOWN_HOSTS");
    if (named.isEmpty() && "root".equals(System.getProperty("user.name"))) {
      named = config.get("SEC_SYSTEM_KNOWN_HOSTS");
    }
    String home = config.environment("HOME").orElse(System.getProperty("user.home"));
    return named.isPresent() ? new File(named.get()) : new File(home, ".condor/known_hosts");
  }

  private List<File> credentialFiles(String setting) {
    if (bearerToken) {
      return List.of();
    }
    Optional<String> proxy = config.environment("X509_USER_PROXY");
    return proxy.isPresent() && config.bool("AUTH_SSL_USE_CLIENT_PROXY_ENV_VAR", false)
        ? split(proxy, "")
        : split(config.get(setting), ",");
  }

  private static List<File> split(Optional<String> list, String separators) {
    List<File> files = new ArrayList<>();
    StringTokenizer names = new StringTokenizer(list.orElse(""), separators);
    while (names.hasMoreTokens()) {
      files.add(new File(names.nextToken().strip()));
    }
    return files;
  }
}
