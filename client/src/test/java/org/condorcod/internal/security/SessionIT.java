package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.condorcod.internal.security.Cod.cycle;
import static org.condorcod.internal.security.Cod.failure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Dialler;
import org.condorcod.internal.wire.Routes;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

/** The life of sessions with real startds, watched and disturbed through a relay. */
@ParameterizedClass
@Versions
class SessionIT {
  @Parameter Condor version;
  @TempDir Path home;

  private Pool pool;
  private Tap tap;

  @BeforeEach
  void tapTheStartd() throws IOException {
    pool = Pool.shared(version);
    tap = new Tap(pool.startd());
  }

  @AfterEach
  void leaveNoClaim() throws IOException {
    if (tap != null) { // or the test was skipped
      tap.close();
      assertThat(pool.claims()).isEmpty();
    }
  }

  /** A new process's view: a token, and the sessions on disk. */
  private Connector connector(String user, String... settings) throws IOException {
    String token = Files.readString(pool.token(user));
    return new Connector(Cod.config(settings), token, home.resolve("sessions"));
  }

  private Peer run(String user, String... settings) throws IOException {
    try (Connector connector = connector(user, settings)) {
      return cycle(connector, tap.address());
    }
  }

  @Test
  void concurrentCallsShareOneHandshake() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(32);
    try (Connector connector = connector("coduser")) {
      Callable<Peer> call = () -> cycle(connector, tap.address());
      for (Future<Peer> result : threads.invokeAll(Collections.nCopies(64, call))) {
        assertThat(result.get().user()).isEqualTo("coduser@pool.test");
      }
    } finally {
      threads.shutdown();
    }
    assertThat(tap.handshakes()).isOne();
  }

  @Test
  void aSessionForCodServesQueriesToo() throws IOException {
    try (Connector connector = connector("coduser")) {
      cycle(connector, tap.address());
      assertThat(Cod.query(connector, tap.address(), null).user()).isEqualTo("coduser@pool.test");
    }
    assertThat(tap.handshakes()).isOne();
  }

  @Test
  void aLaterProcessResumesOnlyWithTheSameCredentialAndSettings() throws IOException {
    assertThat(run("coduser")).isEqualTo(run("coduser"));
    assertThat(tap.handshakes()).isOne();
    assertThat(run("coduser", "SEC_CLIENT_INTEGRITY=REQUIRED").user()).startsWith("coduser@");
    assertThat(tap.handshakes()).isEqualTo(2);
    assertThat(run("coduser2").user()).startsWith("coduser2@");
    assertThat(tap.handshakes()).isEqualTo(3);
  }

  /** The way that is taken off loopback, where the daemon's answer is part of the digests. */
  @Test
  void resumesWithConfirmation() throws IOException {
    Policy policy = new Policy(Cod.config(), Files.readString(pool.token("coduser")), Cod.RANDOM);
    try (var dialler = new Dialler(new Routes(Cod.config()))) {
      Route route = dialler::dial;
      var handshakes =
          new Handshakes(policy, route, tap.address(), Command.CA_AUTH_CMD, Cod.soon());
      Session session = handshakes.negotiate(HandshakeMode.CHECK, null).session();
      Channel channel =
          handshakes.resume(handshakes.open(), session, HandshakeMode.QUERY).channel();
      assertThat(channel.getAd().bool("AuthorizationSucceeded")).contains(true);
    }
  }

  @Test
  void aLostReplyIsNeverTakenForADeadSession() throws IOException {
    try (Connector connector = connector("coduser")) {
      cycle(connector, tap.address());
      AtomicBoolean lost = new AtomicBoolean();
      tap.alter(
          payload -> {
            if (payload.length() <= 2000 || lost.getAndSet(true)) {
              return payload;
            }
            // A startd that cannot finish writing the grant drops the claim.
            Await.until("the startd has made the claim", () -> !pool.claims().isEmpty());
            return null;
          });
      CodException failure =
          catchThrowableOfType(
              CodException.class, () -> Cod.ask(connector, tap.address(), Cod.REQUEST));
      // A slow hang-up shows only when the reply is read.
      assertThat(failure.reason()).isIn(Reason.OUTCOME_UNKNOWN, Reason.CONNECTION_LOST);
      assertThat(pool.claims()).hasSize(1);
      ClassAd grant = ClassAd.builder().set("ClaimId", pool.claims().get(0).get("ClaimId")).build();
      Cod.ask(connector, tap.address(), Cod.release(grant));
      assertThat(lost).isTrue();
    }
  }

  @Test
  void refusesATamperedFrame() throws IOException {
    try (Connector connector = connector("coduser")) {
      cycle(connector, tap.address());
      tap.alter(payload -> payload.contains("Nonce") ? payload : flipLastBit(payload));
      assertThatThrownBy(() -> Cod.query(connector, tap.address(), null))
          .isInstanceOf(CodException.class)
          .hasMessageContaining("fails its integrity check");
    }
  }

  @Test
  void refusesADowngradeBelowTheConfiguredLevel() {
    tap.alter(payload -> payload.replace("Encryption = \"YES\"", "Encryption = \"NO\""));
    assertThat(
            failure(
                Reason.SECURITY_MISMATCH, () -> run("coduser", "SEC_CLIENT_ENCRYPTION=REQUIRED")))
        .contains("turns off encryption");
    tap.alter(payload -> payload.replace("CryptoMethods = \"AES\"", "CryptoMethods = \"3DES\""));
    failure(Reason.SECURITY_MISMATCH, () -> run("coduser", "SEC_CLIENT_CRYPTO_METHODS=AES"));
    assertThat(tap.count("eyJ")).as("frames with a token").isZero();
  }

  @Test
  void noticesAHandshakeThatWasAlteredInTheClear() {
    tap.alter(payload -> payload.replace("SessionLease = 600", "SessionLease = 601"));
    failure(Reason.PROTOCOL_ERROR, () -> run("coduser"));
  }

  @Test
  void survivesARestartAndHearsOfARevocation() throws IOException {
    try (Pool own = Pool.start(version);
        Connector connector =
            new Connector(
                Cod.config(), Files.readString(own.token("coduser2")), home.resolve("sessions"))) {
      DaemonAddress startd = DaemonAddress.parse(own.startd());
      Peer before = cycle(connector, startd);
      own.restart("STARTD");
      assertThat(own.startd()).isEqualTo(startd.toString());
      assertThat(cycle(connector, startd)).isNotSameAs(before);
      assertThat(own.claims()).isEmpty();

      Files.writeString(own.config(), "\nDENY_WRITE = coduser2@*\n", StandardOpenOption.APPEND);
      own.run("condor_reconfig", "-daemon", "startd");
      Await.until("the startd to deny us", () -> isDenied(connector, startd));
    }
  }

  private static boolean isDenied(Connector connector, DaemonAddress startd) {
    try {
      Cod.ask(connector, startd, Cod.REQUEST);
      return false;
    } catch (CodException e) {
      assertThat(e.reason()).isIn(List.of(Reason.NOT_AUTHORIZED, Reason.CONNECTION_LOST));
      return e.reason() == Reason.NOT_AUTHORIZED;
    }
  }

  private static String flipLastBit(String payload) {
    int last = payload.length() - 1;
    return payload.substring(0, last) + (char) (payload.charAt(last) ^ 1);
  }
}
