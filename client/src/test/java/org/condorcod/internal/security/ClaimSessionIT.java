package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.internal.security.Cod.failure;

import java.util.Arrays;
import java.util.List;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** Real startds accept the sessions in their slots' ids, from a client with no credential. */
class ClaimSessionIT {
  private static final String NO_CREDENTIAL = "SEC_CLIENT_AUTHENTICATION_METHODS=KERBEROS";

  @ParameterizedTest
  @Versions
  void anIdOpensASessionWithEachCipherThatItLists(Condor version) {
    ClaimId id = slotId(Pool.shared(version));
    assertThat(query(id).cipher()).isEqualTo("AES");
    for (String cipher : List.of("BLOWFISH", "3DES")) {
      Peer peer = query(id, "SEC_CLIENT_CRYPTO_METHODS=" + cipher);
      assertThat(peer).isEqualTo(new Peer("", peer.version(), "MATCH", cipher, true, true));
    }
    assertThat(query(withoutVersion(id)).cipher()).isEqualTo("AES");
  }

  @ParameterizedTest
  @Versions
  void anUnknownSessionIsAStaleId(Condor version) {
    ClaimId id = slotId(Pool.shared(version));
    ClaimId stale = ClaimId.parse(id.reveal().replace("#" + id.sequence() + "#[", "#99999#["));
    assertThat(failure(Reason.CLAIM_NOT_FOUND, () -> query(stale))).contains("is stale");
    assertThat(failure(Reason.CLAIM_NOT_FOUND, () -> query(withoutVersion(stale))))
        .contains("stale");
    ClaimId expired = ClaimId.parse(id.reveal().replace("#[", "#[SessionExpires=1700003600;"));
    assertThat(failure(Reason.CLAIM_NOT_FOUND, () -> query(expired))).contains("expired at 2023");
  }

  @ParameterizedTest
  @Versions({"V23, false, true", "V25, true, false", "V25, false, false"})
  void encryptionAndIntegrityMayEachBeOff(Condor version, boolean encryption, boolean integrity) {
    String conf =
        """
        SEC_DEFAULT_CRYPTO_METHODS = 3DES, BLOWFISH
        SEC_DEFAULT_ENCRYPTION = %s
        SEC_DEFAULT_INTEGRITY = %s
        """
            .formatted(encryption ? "REQUIRED" : "OPTIONAL", integrity ? "REQUIRED" : "OPTIONAL");
    try (Pool pool = Pool.start(version, conf)) {
      ClaimId id = slotId(pool);
      for (String cipher : List.of("BLOWFISH", "3DES")) {
        Peer peer = query(id, "SEC_CLIENT_CRYPTO_METHODS=" + cipher);
        assertThat(peer)
            .isEqualTo(new Peer("", peer.version(), "MATCH", cipher, encryption, integrity));
      }
      failure(
          Reason.SECURITY_MISMATCH,
          () -> query(id, "SEC_CLIENT_ENCRYPTION=REQUIRED", "SEC_CLIENT_INTEGRITY=REQUIRED"));
      failure(Reason.SECURITY_MISMATCH, () -> query(id, "SEC_CLIENT_CRYPTO_METHODS=AES"));
    }
  }

  private static Peer query(ClaimId id, String... settings) {
    String[] all = Arrays.copyOf(settings, settings.length + 1);
    all[settings.length] = NO_CREDENTIAL;
    try (Connector connector = Cod.connector(all)) {
      return Cod.query(connector, id.address(), id);
    }
  }

  /** As a startd before 9.9 would write it, which takes the way without confirmation. */
  private static ClaimId withoutVersion(ClaimId id) {
    return ClaimId.parse(id.reveal().replaceAll("ShortVersion=\"[0-9.]+\";", ""));
  }

  /** The id of a slot's batch claim, which exists even while the slot is free. */
  private static ClaimId slotId(Pool pool) {
    String script =
        """
        try:
            import htcondor
        except ImportError:
            import htcondor2 as htcondor
        print(htcondor.Collector().query(htcondor.AdTypes.StartdPrivate)[0]["ClaimId"])
        """;
    return ClaimId.parse(pool.run("python3", "-c", script));
  }
}
