package org.condorcod.stub;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.internal.security.crypto.Keys;
import org.condorcod.internal.wire.Protection;
import org.condorcod.stub.internal.security.Handshake;
import org.condorcod.stub.internal.security.Policy;
import org.condorcod.stub.internal.security.Session;
import org.condorcod.stub.internal.security.Sessions;
import org.condorcod.stub.internal.security.Tokens;
import org.condorcod.stub.internal.startd.Settings;
import org.condorcod.stub.internal.startd.Startd;
import org.condorcod.stub.internal.startd.StubClock;
import org.jspecify.annotations.Nullable;

/** The parts of one stub, wired together: what its connections and its controls share. */
final class Machine {
  final StubClock clock = new StubClock();
  final Faults faults = new Faults();
  final Journal journal = new Journal();
  final String self = ownName();
  final Listener listener;
  final boolean sharedPort;
  final Duration patience;
  final Policy policy;
  final Tokens tokens;
  final Startd startd;

  private final @Nullable Crypto sessionInIds;
  private final Sessions startdSessions = new Sessions(this::sessionOfClaim);
  private final Sessions otherSessions = new Sessions(id -> Optional.empty());

  Machine(
      int port,
      boolean sharedPort,
      Duration patience,
      Settings settings,
      Policy policy,
      @Nullable Crypto sessionInIds) {
    this.sharedPort = sharedPort;
    this.patience = patience;
    this.policy = policy;
    this.sessionInIds = sessionInIds;
    listener = new Listener(port);
    tokens = new Tokens("stub-" + listener.port() + "." + Settings.DOMAIN, Settings.DOMAIN);
    startd = new Startd(settings, address(Role.STARTD), clock, faults);
  }

  void start() {
    listener.start(socket -> Exchange.serve(this, socket), () -> startd.advance(Duration.ZERO));
  }

  String address(Role role) {
    String port = Integer.toString(listener.port());
    return "<%s:%s?addrs=%1$s-%2$s%s&noUDP%s>"
        .formatted(
            Listener.HOST,
            port,
            policy.old() ? "" : "&alias=localhost",
            sharedPort ? "&sock=" + role.sock : "");
  }

  Handshake handshake(Role role) {
    Sessions sessions = role == Role.STARTD ? startdSessions : otherSessions;
    return new Handshake(policy, self, tokens, sessions, role.validCommands());
  }

  void restart() {
    startd.restart();
    startdSessions.clear();
    listener.hangUpAll();
  }

  void stop() {
    listener.close();
    startd.stop();
  }

  private Optional<Session> sessionOfClaim(String sessionId) {
    Crypto crypto = sessionInIds;
    if (crypto == null) {
      return Optional.empty();
    }
    return startd
        .claim(sessionId)
        .map(
            claim -> {
              String secret = claim.id().substring(claim.id().lastIndexOf(']') + 1);
              byte[] key = Keys.ofClaim(secret, crypto.algorithm());
              Protection protection =
                  new Protection(crypto.algorithm(), key, crypto.encryption(), crypto.integrity());
              return new Session(claim.owner(), "MATCH", protection, true);
            });
  }

  /** A user with no entry in the password file is "?" to Java. */
  private static String ownName() {
    String name = System.getProperty("user.name", "");
    return Tokens.isUserName(name) ? name : "user";
  }
}
