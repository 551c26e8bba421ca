package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.internal.security.Cod.connector;
import static org.condorcod.internal.security.Cod.cycle;
import static org.condorcod.internal.security.Cod.failure;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.wire.Command;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

/** Each method and cipher, and each way of being refused, on real startds. */
@ParameterizedClass
@Versions
class HandshakeIT {
  /** Leaves the choice to the client, and puts AES last to see that it is still chosen. */
  private static final String ANYTHING_GOES =
      """
      STARTD.SEC_WRITE_AUTHENTICATION_METHODS = FS, IDTOKENS, SSL, CLAIMTOBE, PASSWORD
      SEC_DEFAULT_CRYPTO_METHODS = BLOWFISH, 3DES, AES
      SEC_DEFAULT_ENCRYPTION = OPTIONAL
      SEC_DEFAULT_INTEGRITY = OPTIONAL
      STARTD.DENY_WRITE = outsider@*
      """;

  private static final String HARD_TO_PLEASE =
      """
      STARTD.SEC_WRITE_AUTHENTICATION_METHODS = PASSWORD
      STARTD.SEC_WRITE_CRYPTO_METHODS = 3DES
      STARTD.SEC_WRITE_ENCRYPTION = NEVER
      STARTD.SEC_WRITE_INTEGRITY = REQUIRED
      """;

  @Parameter Condor version;

  private Pool pool() {
    return Pool.shared(version, ANYTHING_GOES);
  }

  private DaemonAddress startd() {
    return DaemonAddress.parse(pool().startd());
  }

  private Peer cycleWith(String... settings) {
    try (Connector connector = connector(settings)) {
      return cycle(connector, startd());
    }
  }

  @Test
  void needsNoConfigurationAndPrefersAes() {
    Peer peer = cycleWith();
    assertThat(peer.method()).isEqualTo("FS");
    assertThat(peer.cipher()).isEqualTo("AES");
    assertThat(peer.version()).startsWith("$CondorVersion: " + version.major() + ".");
  }

  @Test
  void everyMethodWorksWithEveryCipher() throws IOException {
    String tokens = Files.readString(pool().token("coduser"));
    for (String cipher : List.of("AES", "BLOWFISH", "3DES")) {
      for (String method : List.of("FS", "IDTOKENS", "SSL", "CLAIMTOBE")) {
        var config =
            Cod.config(
                "SEC_CLIENT_AUTHENTICATION_METHODS=" + method,
                "SEC_CLIENT_CRYPTO_METHODS=" + cipher,
                "SEC_CLIENT_ENCRYPTION=REQUIRED",
                "SEC_CLIENT_INTEGRITY=REQUIRED",
                "SEC_CLAIMTOBE_USER=coduser",
                "UID_DOMAIN=pool.test",
                "AUTH_SSL_CLIENT_CAFILE=" + pool().dir().resolve("ca.pem"),
                "AUTH_SSL_CLIENT_CERTFILE=" + pool().dir().resolve("coduser.pem"),
                "AUTH_SSL_CLIENT_KEYFILE=" + pool().dir().resolve("coduser.key"));
        try (var connector =
            new Connector(config, method.equals("IDTOKENS") ? tokens : null, null)) {
          Peer peer = cycle(connector, startd());
          assertThat(peer)
              .isEqualTo(new Peer(peer.user(), peer.version(), method, cipher, true, true));
          if (!method.equals("FS")) {
            assertThat(peer.user()).isEqualTo("coduser@pool.test");
          }
        }
      }
    }
  }

  @Test
  void oldCiphersWorkWithEncryptionAndIntegrityEachOnOrOff() {
    for (String cipher : List.of("BLOWFISH", "3DES")) {
      for (boolean encryption : List.of(true, false)) {
        for (boolean integrity : List.of(true, false)) {
          Peer peer =
              cycleWith(
                  "SEC_DEFAULT_CRYPTO_METHODS=" + cipher,
                  "SEC_DEFAULT_ENCRYPTION=" + encryption,
                  "SEC_DEFAULT_INTEGRITY=" + integrity);
          assertThat(List.of(peer.cipher(), peer.encrypted(), peer.integrity()))
              .isEqualTo(List.of(cipher, encryption, integrity));
        }
      }
    }
  }

  @Test
  void fallsFromFsToTheNextMethod() {
    Peer peer =
        cycleWith(
            "FS_LOCAL_DIR=/elsewhere",
            "SEC_CLIENT_AUTHENTICATION_METHODS=FS,CLAIMTOBE",
            "SEC_CLAIMTOBE_USER=coduser");
    assertThat(peer.method()).isEqualTo("CLAIMTOBE");
  }

  @Test
  void reportsEachMethodAndNeverFallsToClaimToBeUnasked() {
    String wrongAuthority = "AUTH_SSL_CLIENT_CAFILE=" + pool().dir().resolve("coduser.pem");
    assertThat(
            failure(
                Reason.AUTHENTICATION_FAILED,
                () -> cycleWith("FS_LOCAL_DIR=/elsewhere", wrongAuthority)))
        .containsSubsequence(
            "FS: the daemon asked for",
            "CLAIMTOBE: not tried",
            "PASSWORD: not tried",
            "IDTOKENS: ",
            "SSL: ");
  }

  @Test
  void sslWithNoCertificateIsNoIdentityForCod() {
    String trust = "AUTH_SSL_CLIENT_CAFILE=" + pool().dir().resolve("ca.pem");
    assertThat(
            failure(
                Reason.AUTHENTICATION_FAILED, () -> cycleWith("FS_LOCAL_DIR=/elsewhere", trust)))
        .containsSubsequence(
            "FS: ", "IDTOKENS: ", "SSL: ", "@unmapped", "AUTH_SSL_CLIENT_CERTFILE");
  }

  @Test
  void namesTheIdentityAndSettingWhenDenied() throws IOException {
    String token = Files.readString(pool().token("outsider"));
    try (var connector = new Connector(Cod.config(), token, null)) {
      assertThat(failure(Reason.NOT_AUTHORIZED, () -> cycle(connector, startd())))
          .contains("outsider@pool.test", "ALLOW_WRITE");
    }
  }

  @Test
  void identifiesWithoutRunningTheCommand() throws IOException {
    String token = Files.readString(pool().token("coduser2"));
    try (var connector = new Connector(Cod.config(), token, null)) {
      Peer peer = connector.identify(startd(), Command.CA_AUTH_CMD, Cod.soon());
      assertThat(peer.user()).isEqualTo("coduser2@pool.test");
      assertThat(cycle(connector, startd())).isSameAs(peer);
    }
  }

  @Test
  void saysThatTheDaemonBehindASharedPortIsGone() {
    try (Connector connector = connector()) {
      DaemonAddress gone = startd().withSharedPortId("startd_1_dead");
      assertThat(failure(Reason.DAEMON_NOT_FOUND, () -> cycle(connector, gone)))
          .contains("sock=startd_1_dead names is gone");
    }
  }

  @Test
  void saysThatAnAddressWithoutSockReachedAnotherDaemon() {
    try (Connector connector = connector()) {
      DaemonAddress collector = DaemonAddress.parse(pool().collector());
      assertThat(failure(Reason.DAEMON_NOT_FOUND, () -> cycle(connector, collector)))
          .contains("does not serve CA_AUTH_CMD", "collector");
    }
  }

  @Test
  void namesWhatAPoolLacksOrDemands() {
    try (Pool pool = Pool.start(version, HARD_TO_PLEASE)) {
      assertThat(refusal(pool, Reason.AUTHENTICATION_FAILED))
          .contains("PASSWORD: not tried", "SEC_DEFAULT_AUTHENTICATION_METHODS");
      assertThat(refusal(pool, Reason.SECURITY_MISMATCH, "SEC_DEFAULT_ENCRYPTION=REQUIRED"))
          .contains("turns off encryption", "SEC_DEFAULT_ENCRYPTION");
      assertThat(refusal(pool, Reason.SECURITY_MISMATCH, "SEC_CLIENT_INTEGRITY=NEVER"))
          .contains("demands integrity", "SEC_CLIENT_INTEGRITY");
      assertThat(refusal(pool, Reason.SECURITY_MISMATCH, "SEC_CLIENT_CRYPTO_METHODS=AES"))
          .contains("it has 3DES", "SEC_CLIENT_CRYPTO_METHODS allows AES");
    }
  }

  @Test
  void namesAConflictThatAesHides() {
    assertThat(
            refusal(Pool.shared(version), Reason.SECURITY_MISMATCH, "SEC_CLIENT_ENCRYPTION=NEVER"))
        .contains("SEC_CLIENT_ENCRYPTION is NEVER");
  }

  private static String refusal(Pool pool, Reason reason, String... settings) {
    try (Connector connector = connector(settings)) {
      return failure(reason, () -> cycle(connector, DaemonAddress.parse(pool.startd())));
    }
  }
}
