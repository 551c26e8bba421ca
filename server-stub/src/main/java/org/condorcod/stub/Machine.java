package org.condorcod.stub;

import java.io.IOException;
import java.nio.channels.SocketChannel;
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

/** The parts of one stub, which its connections and its public methods share. */
final class Machine {
  final StubClock clock = new StubClock();
  final Faults faults = new Faults();
  final History history = new History();
  final String self = ownName();
  final Duration timeout;
  final Settings settings;
  final Daemons daemons;
  final Tokens tokens;
  final Startd startd;

  private final Listener listener = new Listener();
  private final Policy policy;
  private final @Nullable Crypto sessionInIds;
  private final Sessions startdSessions = new Sessions(this::sessionOfClaim);

  Machine(
      int port,
      boolean sharedPort,
      Duration timeout,
      Settings settings,
      Policy policy,
      @Nullable Crypto sessionInIds)
      throws IOException {
    this.timeout = timeout;
    this.settings = settings;
    this.policy = policy;
    this.sessionInIds = sessionInIds;
    Daemon own = new Daemon(Role.STARTD, startdSessions, null);
    try {
      daemons = new Daemons(listener, port, sharedPort, settings.version(), own, this::serve);
    } catch (IOException e) {
      listener.close();
      throw e;
    }
    tokens = new Tokens("stub-" + daemons.port() + "." + Settings.DOMAIN, Settings.DOMAIN);
    startd = new Startd(settings, daemons.startdAddress(), daemons, clock, faults);
  }

  void start() {
    listener.start("stub-startd-" + daemons.port(), startd::tick);
  }

  Handshake handshake(Daemon daemon) {
    return new Handshake(policy, self, tokens, daemon.sessions(), daemon.role().validCommands());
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

  private void serve(SocketChannel socket, Daemon daemon) {
    ClientConnection.serve(this, socket, daemon);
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
