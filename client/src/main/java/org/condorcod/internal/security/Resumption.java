package org.condorcod.internal.security;

import java.util.Base64;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Failures;
import org.condorcod.internal.wire.RandomBytes;

/** Resumes a session on a new connection (condor_secman.cpp, daemon_command.cpp). */
final class Resumption {
  private static final Log LOG = Log.of(Resumption.class);
  private static final int NONCE_BYTES = 33;

  private final Command command;
  private final RandomBytes random;

  Resumption(Command command, RandomBytes random) {
    this.command = command;
    this.random = random;
  }

  /**
   * Resumes the session, and returns whether the daemon knows it. Its answer holds a nonce that the
   * first AES frame authenticates, so a recording of this connection cannot be replayed.
   */
  boolean confirmed(Channel channel, Session session, HandshakeMode mode) {
    write(channel, session, mode, true);
    String code = channel.getAdMessage().string("ReturnCode").orElse("AUTHORIZED");
    LOG.debug(() -> "The daemon answers: " + code);
    if (code.equals("SID_NOT_FOUND")) {
      return false;
    }
    if (!code.equals("AUTHORIZED")) {
      throw Failures.protocol(channel.peerAddress(), "gave an unknown answer about our session");
    }
    session.seenAlive();
    session.protect(channel, random);
    return true;
  }

  /** Resumes the session with no round trip. A daemon that does not know it just hangs up. */
  void unconfirmed(Channel channel, Session session, HandshakeMode mode) {
    write(channel, session, mode, false);
    session.protect(channel, random);
  }

  private void write(Channel channel, Session session, HandshakeMode mode, boolean confirm) {
    LOG.debug(() -> "Resuming the session " + session.id() + " for " + command);
    ClassAd.Builder terms =
        ClassAd.builder()
            .set("UseSession", "YES")
            .set("Sid", session.id())
            .set("ResumeResponse", confirm)
            .set("Nonce", Base64.getEncoder().encodeToString(random.next(NONCE_BYTES)));
    if (!session.peer().cipher().isEmpty()) {
      terms.set("CryptoMethods", session.peer().cipher());
    }
    mode.write(channel, command, terms);
  }
}
