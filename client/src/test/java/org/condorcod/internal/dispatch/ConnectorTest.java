package org.condorcod.internal.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.fail;
import static org.condorcod.internal.security.Cod.failure;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.security.Cod;
import org.condorcod.internal.security.FickleDaemon;
import org.condorcod.internal.security.Handshakes;
import org.condorcod.internal.security.Policy;
import org.condorcod.internal.security.Route;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Tape;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a call does when the daemon forgets, stalls or hangs up. */
@Timeout(120)
class ConnectorTest {
  private final Connector connector = Cod.connector("SEC_CLIENT_AUTHENTICATION_METHODS=CLAIMTOBE");
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private FickleDaemon daemon;

  @BeforeEach
  void startDaemon() throws IOException {
    daemon = new FickleDaemon();
  }

  @AfterEach
  void stop() {
    connector.close();
    daemon.close();
    threads.shutdownNow();
  }

  private ClassAd ask() {
    return Cod.ask(connector, daemon.address(), Cod.REQUEST);
  }

  @Test
  void onLoopbackAResumedRequestGoesOutInOneWrite() {
    ask();
    try (Connection connection =
        connector.send(
            daemon.address(),
            Command.CA_AUTH_CMD,
            null,
            Cod.soon(),
            (channel, peer) -> {
              channel.putAd(Cod.REQUEST);
              channel.endMessage();
              assertThat(channel.bytesSent()).isZero();
            })) {
      assertThat(connection.channel().getAd().has("Result")).isTrue();
    }
    assertThat(daemon.offers).hasValue(1);
  }

  @Test
  void aDeadSessionIsReplacedHoweverLongTheDaemonTakesToHangUp() {
    ask();
    daemon.sessions.clear();
    ask();
    daemon.sessions.clear();
    daemon.onUnknownSession =
        channel -> {
          channel.getAd();
          channel.finishMessage();
          FickleDaemon.STALL.accept(channel);
        };
    ask();
    assertThat(daemon.requests).hasValue(3);
    assertThat(daemon.offers).hasValue(3);
  }

  @Test
  void offLoopbackNoRequestIsWrittenUntilTheDaemonConfirmsTheSession() throws IOException {
    Tape refusal = Tape.blank();
    FickleDaemon.send(refusal.channel(), "ReturnCode = \"SID_NOT_FOUND\"");
    Tape first = Tape.playing(refusal.written()).remote();
    Iterator<Tape> connections = List.of(first).iterator();
    Route route =
        (to, deadline) -> {
          if (!connections.hasNext()) {
            throw new CodException(Reason.UNREACHABLE, "no second connection");
          }
          return connections.next().channel();
        };
    DaemonSessions known = new DaemonSessions(daemon.address(), null, null);
    known.keep(Cod.session());
    var handshakes =
        new Handshakes(
            new Policy(Cod.config(), null, Cod.RANDOM),
            route,
            daemon.address(),
            Command.CA_AUTH_CMD,
            Cod.soon());
    CommandSender call = new CommandSender(known, handshakes, Command.CA_AUTH_CMD, Cod.soon());

    failure(
        Reason.UNREACHABLE, () -> call.send((channel, peer) -> fail("the request was written")));
    assertThat(new String(first.written(), UTF_8)).contains("ResumeResponse = true");
  }

  @Test
  void aRequestWhoseReplyIsLostIsNotSentAgain() {
    ask();
    daemon.onRequest = FickleDaemon.HANG_UP;
    CodException failure = catchThrowableOfType(CodException.class, this::ask);
    // A slow hang-up shows only when the reply is read.
    assertThat(failure.reason()).isIn(Reason.OUTCOME_UNKNOWN, Reason.CONNECTION_LOST);
    assertThat(daemon.requests).hasValue(2);
  }

  @Test
  void aQueryAfterWhichTheDaemonIsGoneIsNotSafeToRepeat() {
    SlotQuery query = SlotQuery.of(Expr.of(true), "Name");
    DaemonAddress address = daemon.address();
    daemon.onRequest = FickleDaemon.HANG_UP;
    failure(Reason.CONNECTION_LOST, () -> query.ask(connector, address, null, Cod.soon()));

    daemon.onRequest = daemon::die;
    assertThat(
            failure(Reason.OUTCOME_UNKNOWN, () -> query.ask(connector, address, null, Cod.soon())))
        .contains("died after it was sent the request");
    failure(Reason.UNREACHABLE, () -> query.ask(connector, address, null, Cod.soon()));
  }

  @Test
  void aFirstQueryAfterWhichTheDaemonIsGoneIsNotSafeToRepeat() {
    SlotQuery query = SlotQuery.of(Expr.of(true), "Name");
    daemon.onRequest = daemon::die;
    failure(Reason.OUTCOME_UNKNOWN, () -> query.ask(connector, daemon.address(), null, Cod.soon()));
  }

  @Test
  void aDaemonWithOnlyMethodsThatWeLackIsExplained() {
    daemon.methods = "GSI";
    assertThat(failure(Reason.AUTHENTICATION_FAILED, this::ask))
        .contains("GSI: this client does not have it", "no method that this client has");
  }

  @Test
  void aTokenForADaemonThatPredatesTokensIsExplained() {
    daemon.version = "8.8.3";
    try (Connector withToken = new Connector(Cod.config(), "any", null)) {
      assertThat(
              failure(
                  Reason.AUTHENTICATION_FAILED,
                  () -> Cod.ask(withToken, daemon.address(), Cod.REQUEST)))
          .contains("This startd predates tokens")
          .doesNotContain("condor_token", "for a token");
    }
  }

  @Test
  void aDaemonThatCannotReportADeadSessionGetsANewOneEachTime() {
    daemon.version = "9.8.1";
    ask();
    ask();
    assertThat(daemon.offers).hasValue(2);
    daemon.version = "9.10.0";
    ask();
    ask();
    assertThat(daemon.offers).hasValue(3);
  }

  @Test
  void callsThatWaitForTheirReplyShutNobodyOut() {
    Consumer<Channel> reply = daemon.onRequest;
    daemon.onRequest = FickleDaemon.STALL;
    start(2 * CallLimiter.MAX_CALLS, Reason.CANCELLED);
    Await.until("all to be sent", () -> daemon.requests.get() == 2 * CallLimiter.MAX_CALLS);
    daemon.onRequest = reply;
    assertThat(ask().string("Result")).contains("Success");
    assertThat(daemon.offers).hasValue(1);
  }

  @Test
  void oneDeadlineCoversAMuteHandshake() {
    daemon.onOffer = FickleDaemon.STALL;
    Deadline deadline = Deadline.after(Duration.ofMillis(500));
    String message =
        failure(Reason.TIMEOUT, () -> Cod.send(connector, daemon.address(), Cod.REQUEST, deadline));
    assertThat(message).contains("did not answer in time");
  }

  @Test
  void closeEndsTheHandshakeAndAllWhoWaitForIt() throws Exception {
    daemon.onOffer = FickleDaemon.STALL;
    List<Future<String>> calls = start(CallLimiter.MAX_CALLS + 5, Reason.CANCELLED);
    Await.until("the offer", () -> daemon.offers.get() == 1);
    connector.close();
    for (Future<String> call : calls) {
      assertThat(call.get()).contains("closed");
    }
    assertThat(daemon.offers).hasValue(1);
    failure(Reason.CANCELLED, this::ask);
  }

  @Test
  void anInterruptEndsTheHandshakeAndAllWhoWaitForIt() throws Exception {
    daemon.onOffer = FickleDaemon.STALL;
    List<Future<String>> calls = start(5, Reason.CANCELLED);
    Await.until("the offer", () -> daemon.offers.get() == 1);
    threads.shutdownNow();
    for (Future<String> call : calls) {
      assertThat(call.get()).contains("interrupted");
    }
  }

  @Test
  void aHangUpThatDoesNotRepeatIsJustThat() {
    daemon.onOffer =
        channel -> {
          if (daemon.offers.get() == 1) {
            channel.close();
          }
        };
    failure(Reason.CONNECTION_LOST, this::ask);
    assertThat(daemon.requests).hasValue(0);
  }

  @Test
  void aClosedPortIsUnreachable() {
    DaemonAddress address = daemon.address();
    daemon.close();
    failure(Reason.UNREACHABLE, () -> Cod.ask(connector, address, Cod.REQUEST));
  }

  @Test
  void aRequestThatCannotBeWrittenIsNotSent() {
    ask();
    failure(
        Reason.INVALID_ARGUMENT,
        () ->
            connector.send(
                daemon.address(),
                Command.CA_AUTH_CMD,
                null,
                Cod.soon(),
                (channel, peer) -> channel.putString("\0")));
    ask();
    assertThat(daemon.requests).hasValue(2);
  }

  @Test
  void settingsThatCannotWorkAreNamed() {
    assertThat(failure(Reason.INVALID_CONFIG, () -> Cod.connector("SEC_DEFAULT_ENCRYPTION=maybe")))
        .contains("SEC_DEFAULT_ENCRYPTION is maybe");
    try (Connector never = Cod.connector("SEC_CLIENT_AUTHENTICATION=NEVER")) {
      assertThat(
              failure(Reason.INVALID_CONFIG, () -> Cod.ask(never, daemon.address(), Cod.REQUEST)))
          .contains("SEC_CLIENT_AUTHENTICATION is NEVER");
    }
  }

  @Test
  void aClientSettingWinsOverTheDefaultOne() {
    String claimToBe = "SEC_DEFAULT_AUTHENTICATION_METHODS=CLAIMTOBE";
    String required = "SEC_DEFAULT_INTEGRITY=REQUIRED";
    try (Connector strict = Cod.connector(claimToBe, required);
        Connector lax = Cod.connector(claimToBe, required, "SEC_CLIENT_INTEGRITY=optional")) {
      failure(Reason.SECURITY_MISMATCH, () -> Cod.ask(strict, daemon.address(), Cod.REQUEST));
      assertThat(Cod.ask(lax, daemon.address(), Cod.REQUEST).has("Result")).isTrue();
    }
  }

  /** Starts calls that are to fail for that reason. */
  private List<Future<String>> start(int count, Reason reason) {
    List<Future<String>> calls = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      calls.add(threads.submit(() -> failure(reason, this::ask)));
    }
    return calls;
  }
}
