package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.wire.Command;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

/** The pool's key file: as the password of PASSWORD, and as the key that signs a short token. */
@ParameterizedClass
@Versions
class PoolKeyIT {
  private static final String USER = "condor@password";

  @Parameter Condor version;
  @TempDir Path folder;
  private MethodPool user;

  @BeforeEach
  void start() {
    user = new MethodPool(version, Method.PASSWORD);
  }

  @Test
  void passwordCarriesRequestRunAndRelease() throws IOException {
    user.worksAs(USER);
  }

  @Test
  void missingOrEmptyPassword() throws IOException {
    Path file = folder.resolve("POOL");
    assertThat(user.withSetting("SEC_PASSWORD_FILE", file).failure())
        .contains("PASSWORD: cannot read " + file, "SEC_PASSWORD_FILE");
    Files.createFile(file);
    assertThat(user.failure()).contains(file + " holds no password");
  }

  /** A password has no end date. It expires by being replaced, which also ends its sessions. */
  @Test
  void replacedOrWrongPassword() throws IOException {
    Path file = Files.copy(user.file("passwords.d/POOL"), folder.resolve("POOL"));
    Path sessions = folder.resolve("sessions");
    assertThat(user.withSetting("SEC_PASSWORD_FILE", file).identify(sessions).user())
        .isEqualTo(USER);
    Files.writeString(file, "last year's");
    assertThat(user.failure(sessions)).contains("the daemon's password is not the one in " + file);
    user.withSetting("SEC_CLIENT_AUTHENTICATION_METHODS", "PASSWORD, FS_REMOTE");
    assertThat(user.identify(null).method()).isEqualTo("FS_REMOTE");
  }

  @Test
  void ownerOfTheSigningKeyGetsAShortTokenIfThereIsNoOther() throws IOException {
    Pool pool = Pool.shared(version, "token");
    Path key =
        Files.write(
            folder.resolve("POOL"), Files.readAllBytes(pool.dir().resolve("passwords.d/POOL")));
    Path tokens = Files.createDirectory(folder.resolve("tokens"));
    Map<String, String> settings = new HashMap<>(Map.of("SEC_TOKEN_DIRECTORY", tokens.toString()));
    Cod.failure(
        Reason.AUTHENTICATION_FAILED,
        () -> TokenIT.identify(pool, null, settings)); // Another user's key.

    settings.put("SEC_TOKEN_POOL_SIGNING_KEY_FILE", key.toString());
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r--r--"));
    Cod.failure(Reason.AUTHENTICATION_FAILED, () -> TokenIT.identify(pool, null, settings));
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
    try (Connector connector =
        new Connector(Config.load(pool.environment(), settings), null, null)) {
      assertThat(Cod.cycle(connector, DaemonAddress.parse(pool.startd())).user()).isEqualTo(USER);
    }
    Cod.failure(Reason.AUTHENTICATION_FAILED, () -> TokenIT.identify(pool, "# none", settings));

    Files.copy(pool.token("coduser2"), tokens.resolve("token"));
    assertThat(TokenIT.identify(pool, null, settings).user()).isEqualTo("coduser2@pool.test");
    Files.delete(tokens.resolve("token"));
    settings.put("TRUST_DOMAIN", "other.test");
    Cod.failure(Reason.AUTHENTICATION_FAILED, () -> TokenIT.identify(pool, null, settings));
  }

  /** The collector lists IDTOKENS before KERBEROS. */
  @Test
  void usersOwnCredentialComesBeforeTheSigningKey() throws IOException {
    Path key =
        Files.write(folder.resolve("POOL"), Files.readAllBytes(user.file("passwords.d/POOL")));
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
    for (var expected :
        Map.of("IDTOKENS", USER, "IDTOKENS, KERBEROS", "coduser@pool.test").entrySet()) {
      Map<String, String> settings =
          Map.of(
              "SEC_TOKEN_POOL_SIGNING_KEY_FILE",
              key.toString(),
              "SEC_CLIENT_AUTHENTICATION_METHODS",
              expected.getKey());
      try (Connector connector =
          new Connector(Config.load(user.pool.environment(), settings), null, null)) {
        assertThat(
                connector
                    .identify(
                        DaemonAddress.parse(user.pool.collector()),
                        Command.DC_NOP_WRITE,
                        Cod.soon())
                    .user())
            .isEqualTo(expected.getValue());
      }
    }
  }
}
