package org.condorcod.internal.security;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

/** A startd reads its certificate anew for each client, so one pool can show many. */
@ParameterizedClass
@Versions
class SslIT {
  private static final String CA_FILE = "AUTH_SSL_CLIENT_CAFILE";
  private static final String CERTIFICATE = "AUTH_SSL_CLIENT_CERTFILE";
  private static final String KEY = "AUTH_SSL_CLIENT_KEYFILE";
  private static final String LEAF = " -addext basicConstraints=CA:FALSE";
  private static final String USER = "coduser@pool.test";

  private static Pool pool;

  @Parameter Condor version;
  private final Map<String, String> settings = new HashMap<>();

  @BeforeParameterizedClassInvocation
  static void startPool(Condor version) throws IOException {
    pool =
        Pool.start(
            version,
            """
            STARTD.SEC_WRITE_AUTHENTICATION_METHODS = SSL, FS
            STARTD.AUTH_SSL_REQUIRE_CLIENT_CERTIFICATE = true
            """);
    Files.writeString(file("own.pem"), text("host.pem"));
    Files.writeString(file("own.key"), text("host.key"));
    issue("rogue-ca", "rogue", "");
    issue("rogue", "localhost", by("rogue-ca") + LEAF);
  }

  @AfterParameterizedClassInvocation
  static void stopPool() {
    if (pool != null) {
      pool.close();
    }
  }

  @BeforeEach
  void useThePoolsOwnCertificates() throws IOException {
    serve("own");
    settings.put("SEC_CLIENT_AUTHENTICATION_METHODS", "SSL");
    settings.put("SEC_KNOWN_HOSTS", pool.newFolder().resolve("known_hosts").toString());
    present("coduser.pem", "coduser.key");
  }

  @Test
  void certificateNamesTheUserUnderEachCipher() {
    for (String cipher : List.of("AES", "BLOWFISH", "3DES")) {
      settings.put("SEC_CLIENT_CRYPTO_METHODS", cipher);
      Peer peer = identify();
      assertThat(List.of(peer.user(), peer.method(), peer.cipher()))
          .containsExactly(USER, "SSL", cipher);
    }
  }

  @Test
  void keyThatTheDaemonWrapsIsRecovered() throws IOException {
    var config = Config.load(pool.environment(), settings);
    assertThat(WithoutEcdh.user(pool, Method.SSL, config, null)).isEqualTo(USER);
  }

  @Test
  void tls12Works() throws IOException {
    Path limit = pool.newFolder().resolve("openssl.cnf");
    Files.writeString(
        limit,
        "openssl_conf=a\n[a]\nssl_conf=b\n[b]\nsystem_default=c\n[c]\nMaxProtocol=TLSv1.2\n");
    try (Pool old =
        Pool.start(version, "ssl", "debug", "STARTD_ENVIRONMENT = OPENSSL_CONF=" + limit)) {
      settings.put(CERTIFICATE, old.dir().resolve("coduser.pem").toString());
      settings.put(KEY, old.dir().resolve("coduser.key").toString());

      assertThat(TokenIT.identify(old, null, settings).user()).isEqualTo(USER);
      assertThat(old.dir().resolve("log/StartLog")).content().contains("ECDHE-RSA-");
    }
  }

  @Test
  void keysInEveryPlainFormAndChainsWork() throws IOException {
    issue("middle", "middle", by("ca"));
    issue("ec", "coduser", by("middle") + LEAF);
    openssl("pkey -traditional -in ec.key -out sec1.key");
    openssl("pkey -traditional -in coduser.key -out pkcs1.key");
    Files.writeString(file("chain.pem"), text("ec.pem") + text("middle.pem"));
    String both = "Bag Attributes\n" + text("coduser.key") + text("coduser.pem");
    Files.writeString(file("windows.pem"), both.replace("\n", " \r\n"), UTF_16);

    for (String pair :
        List.of(
            "coduser.pem pkcs1.key",
            "chain.pem ec.key",
            "chain.pem sec1.key",
            "windows.pem windows.pem")) {
      present(pair.split(" ", 2)[0], pair.split(" ", 2)[1]);
      assertThat(identify().user()).as(pair).isEqualTo(USER);
    }
  }

  @Test
  void unusableFilesAreNamed() throws IOException {
    openssl("pkey -aes128 -passout pass:secret -in coduser.key -out locked.key");
    openssl("pkey -traditional -aes128 -passout pass:secret -in coduser.key -out locked1.key");
    openssl("x509 -in coduser.pem -outform DER -out coduser.der");
    Files.writeString(file("cut.pem"), text("coduser.pem").substring(0, 500));

    present("coduser.pem", "locked.key");
    assertRefused("locked.key is encrypted");
    present("coduser.pem", "locked1.key");
    assertRefused("locked1.key is encrypted");
    present("coduser.pem", "own.key");
    assertRefused("is not the key of the certificate");
    present("coduser.key", "coduser.pem");
    assertRefused("has no BEGIN CERTIFICATE line");
    present("coduser.der", "coduser.key");
    assertRefused("must be converted to PEM");
    present("cut.pem", "coduser.key");
    assertRefused("lacks its BEGIN or END line");
  }

  @Test
  void daemonsRefusalIsExplained() {
    present("rogue.pem", "rogue.key");
    assertRefused("the daemon refused our certificate");
    settings.remove(CERTIFICATE);
    assertRefused("the daemon wants a client certificate");
  }

  @Test
  void wrongHostCertificateIsRefused() throws IOException {
    issue("other", "ep.example.org", by("ca") + LEAF + " -addext subjectAltName=DNS:*.example.org");
    serve("other");
    assertRefused("is for '*.example.org, ep.example.org', not for 'localhost'");
    settings.put("SSL_SKIP_HOST_CHECK", "true");
    assertThat(identify().user()).isEqualTo(USER);

    serve("rogue");
    assertRefused("issued by 'CN=rogue', is not trusted");
    serve("rogue", "ca");
    assertRefused("certificates are not valid");

    openssl("x509 -in own.pem -CA ca.pem -CAkey ca.key -days 0 -out old.pem");
    Files.writeString(file("old.key"), text("own.key"));
    serve("old");
    assertRefused("the daemon's certificate expired");
  }

  @Test
  void authoritiesComeFromAFolderOrTheSystem() throws IOException {
    Path folder = pool.newFolder();
    Files.writeString(folder.resolve("ca.pem"), text("ca.pem"));
    settings.put(CA_FILE, "");
    settings.put("AUTH_SSL_CLIENT_CADIR", folder.toString());
    assertRefused("openssl rehash");
    openssl("rehash " + folder);
    assertThat(identify().user()).isEqualTo(USER);

    settings.remove("AUTH_SSL_CLIENT_CADIR");
    Map<String, String> environment = new HashMap<>(pool.environment());
    environment.put("SSL_CERT_FILE", file("ca.pem").toString());
    assertThat(WithoutEcdh.user(pool, Method.SSL, Config.load(environment, settings), null))
        .isEqualTo(USER);
  }

  @Test
  void knownHostsIsSharedWithHtcondorsTools() throws IOException {
    serve("rogue", "rogue-ca");
    Path ours = Path.of(settings.get("SEC_KNOWN_HOSTS"));
    Path theirs = pool.newFolder().resolve("known_hosts");
    settings.put("BOOTSTRAP_SSL_SERVER_TRUST", "true");
    assertThat(identify().user()).isEqualTo(USER);
    settings.put("SEC_KNOWN_HOSTS", theirs.toString());
    List<String> ping = new ArrayList<>(List.of("env"));
    settings.forEach((name, value) -> ping.add("_CONDOR_" + name + "=" + value));
    ping.addAll(List.of("condor_ping", "-address", pool.startd(), "WRITE"));
    pool.run(ping.toArray(String[]::new));
    assertThat(ours).hasSameTextualContentAs(theirs);

    issue("self", "localhost", "");
    serve("self");
    assertRefused("line 1 of " + theirs + " expects another certificate");

    serve("rogue", "rogue-ca");
    settings.remove("BOOTSTRAP_SSL_SERVER_TRUST");
    assertThat(identify().user()).isEqualTo(USER);
    Files.writeString(theirs, "!" + Files.readString(theirs));
    assertRefused("refuses this host");
  }

  /** SSL fails for that reason, and leaves the connection fit for the next method. */
  private void assertRefused(String reason) {
    var e = catchThrowableOfType(CodException.class, this::identify);
    assertThat(e).hasMessageContaining(reason);
    assertThat(e.reason()).isEqualTo(Reason.AUTHENTICATION_FAILED);

    Map<String, String> either = new HashMap<>(settings);
    either.put("SEC_CLIENT_AUTHENTICATION_METHODS", "SSL, FS");
    assertThat(TokenIT.identify(pool, null, either).method()).isEqualTo("FS");
  }

  private Peer identify() {
    return TokenIT.identify(pool, null, settings);
  }

  private void present(String certificate, String key) {
    settings.put(CERTIFICATE, file(certificate).toString());
    settings.put(KEY, file(key).toString());
  }

  private static void serve(String... chain) throws IOException {
    StringBuilder certificates = new StringBuilder();
    for (String name : chain) {
      certificates.append(text(name + ".pem"));
    }
    Files.writeString(file("host.pem"), certificates);
    Files.writeString(file("host.key"), text(chain[0] + ".key"));
  }

  private static void issue(String name, String commonName, String options) {
    openssl(
        "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=%s -keyout %s.key -out %2$s.pem%s"
            .formatted(commonName, name, options));
  }

  private static String by(String authority) {
    return " -CA " + authority + ".pem -CAkey " + authority + ".key";
  }

  private static void openssl(String arguments) {
    pool.run(("env -C " + pool.dir() + " openssl " + arguments).split(" ", -1));
  }

  private static String text(String name) throws IOException {
    return Files.readString(file(name));
  }

  private static Path file(String name) {
    return pool.dir().resolve(name);
  }
}
