package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.security.token.TestTokens;
import org.condorcod.internal.wire.Command;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

class TokenIT {
  @ParameterizedTest
  @Versions
  void tokenNamesTheUserUnderEachCipher(Condor version) throws IOException {
    Pool pool = Pool.shared(version, "token");
    String token = Files.readString(pool.token("coduser2"));

    for (String cipher : List.of("AES", "BLOWFISH", "3DES")) {
      Peer peer = identify(pool, token, Map.of("SEC_CLIENT_CRYPTO_METHODS", cipher));
      assertThat(List.of(peer.user(), peer.method(), peer.cipher()))
          .containsExactly("coduser2@pool.test", "IDTOKENS", cipher);
    }
  }

  @ParameterizedTest
  @Versions
  void folderIsSearchedWithWhatTheDaemonSaysOfItself(Condor version, @TempDir Path folder)
      throws IOException {
    Pool pool = Pool.shared(version, "token");
    Files.copy(pool.dir().resolve("ca.pem"), folder.resolve("a.pem"));
    Files.writeString(
        folder.resolve("b"), TestTokens.of("POOL", "{\"iss\":\"far\",\"sub\":\"x\"}"));
    Files.writeString(
        folder.resolve("c"), TestTokens.of("OLD", "{\"iss\":\"pool.test\",\"sub\":\"x\"}"));
    Files.writeString(
        folder.resolve("d"),
        TestTokens.of("POOL", "{\"iss\":\"pool.test\",\"sub\":\"x\",\"exp\":9}"));
    Files.copy(pool.token("outsider"), folder.resolve("good~"));
    Map<String, String> settings = Map.of("SEC_TOKEN_DIRECTORY", folder.toString());

    var e = catchThrowableOfType(CodException.class, () -> identify(pool, null, settings));
    assertThat(e.reason()).isEqualTo(Reason.AUTHENTICATION_FAILED);
    assertThat(e)
        .hasMessageContainingAll(
            "a.pem holds no token", "'far', not 'pool.test'", "key 'OLD'", "expired", "good~ has");

    Files.copy(pool.token("coduser"), folder.resolve("mine"));
    assertThat(identify(pool, null, settings).user()).isEqualTo("coduser@pool.test");
  }

  @ParameterizedTest
  @Versions
  void refusedTokenLeavesTheConnectionToTheNextMethod(Condor version, @TempDir Path folder)
      throws IOException {
    String forged = TestTokens.of("POOL", "{\"iss\":\"pool.test\",\"sub\":\"x\",\"jti\":\"1\"}");
    String revoked = TestTokens.of("POOL", "{\"iss\":\"pool.test\",\"sub\":\"x\",\"jti\":\"2\"}");
    Map<String, String> settings = Map.of("SEC_TOKEN_DIRECTORY", folder.toString());

    try (Pool pool =
        Pool.start(
            version,
            "STARTD.SEC_WRITE_AUTHENTICATION_METHODS = IDTOKENS, FS",
            "SEC_TOKEN_REVOCATION_EXPR = jti =?= \"2\"")) {
      for (var refusal : Map.of(forged, "could not prove", revoked, "it is revoked").entrySet()) {
        Files.writeString(folder.resolve("token"), refusal.getKey());
        assertThat(identify(pool, null, settings).method()).isEqualTo("FS");

        var e =
            catchThrowableOfType(
                CodException.class, () -> identify(pool, refusal.getKey(), Map.of()));
        assertThat(e.reason()).isEqualTo(Reason.AUTHENTICATION_FAILED);
        assertThat(e).hasMessageContaining(refusal.getValue());
      }
    }
  }

  @ParameterizedTest
  @Versions
  void keyThatTheDaemonWrapsIsRecovered(Condor version) throws IOException {
    Pool pool = Pool.shared(version, "token");
    String token = Files.readString(pool.token("coduser"));
    var config = Config.load(pool.environment(), Map.of());

    assertThat(WithoutEcdh.user(pool, Method.IDTOKENS, config, token))
        .isEqualTo("coduser@pool.test");
  }

  @ParameterizedTest
  @Versions
  void tokenWithoutWriteIsSkippedOrNamed(Condor version, @TempDir Path folder) throws IOException {
    Pool pool = Pool.shared(version, "token");
    Files.writeString(
        folder.resolve("a"),
        pool.run("condor_token_create", "-identity", "coduser2@pool.test", "-authz", "READ"));
    Map<String, String> settings = Map.of("SEC_TOKEN_DIRECTORY", folder.toString());
    assertThat(Cod.failure(Reason.NOT_AUTHORIZED, () -> identify(pool, null, settings)))
        .contains(folder.resolve("a") + " has a limited scope, which must include WRITE");

    Files.writeString(folder.resolve("b"), Files.readString(pool.token("coduser")));
    assertThat(identify(pool, null, settings).user()).isEqualTo("coduser@pool.test");
  }

  @ParameterizedTest
  @Versions
  void readAndWriteSettingsDoNotBindAClient(Condor version) {
    Pool pool = Pool.shared(version);
    Map<String, String> settings =
        Map.of(
            "SEC_WRITE_AUTHENTICATION_METHODS",
            "CLAIMTOBE",
            "SEC_WRITE_AUTHENTICATION",
            "NEVER",
            "SEC_WRITE_ENCRYPTION",
            "NEVER");
    ProcessBuilder ping = pool.command("coduser", "env");
    settings.forEach((name, value) -> ping.command().add("_CONDOR_" + name + "=" + value));
    ping.command().addAll(List.of("condor_ping", "-address", pool.startd(), "-table", "WRITE"));
    assertThat(Exit.of(ping).outOrFail()).containsPattern("WRITE +FS +AES");

    Peer peer = identify(pool, null, settings);
    assertThat(List.of(peer.method(), peer.cipher())).containsExactly("FS", "AES");
  }

  @Test
  void noClassOfAnUnusedMethodIsLoaded(@TempDir Path folder) throws IOException {
    Pool pool = Pool.shared(Condor.V25, "token");
    Files.copy(pool.token("coduser"), folder.resolve("token"));
    var java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-verbose:class",
            "-cp",
            System.getProperty("java.class.path"),
            NewProcess.class.getName(),
            pool.startd(),
            folder.toString());
    java.environment().putAll(pool.environment());

    assertThat(Exit.of(java).outOrFail())
        .contains("method=IDTOKENS", "security.auth.TokenMethod")
        .doesNotContain("javax.net.ssl", "sun.security.ssl", "javax.naming", "security.kerberos")
        .doesNotContain("KerberosMethod", "SciTokenMethod", "MungeMethod", "PasswordMethod");
  }

  /** Authenticates and keeps the session, as the CLI does. */
  static final class NewProcess {
    private NewProcess() {}

    public static void main(String[] args) {
      Config config = Config.load(System.getenv(), Map.of("SEC_TOKEN_DIRECTORY", args[1]));
      try (var connector = new Connector(config, null, Path.of(args[1], "sessions"))) {
        Deadline deadline = Deadline.after(Duration.ofMinutes(1));
        System.out.println(
            connector.identify(DaemonAddress.parse(args[0]), Command.CA_AUTH_CMD, deadline));
      }
    }
  }

  static Peer identify(Pool pool, String onlyTokens, Map<String, String> settings) {
    try (var connector =
        new Connector(Config.load(pool.environment(), settings), onlyTokens, null)) {
      return connector.identify(
          DaemonAddress.parse(pool.startd()),
          Command.CA_AUTH_CMD,
          Deadline.after(Duration.ofMinutes(1)));
    }
  }
}
