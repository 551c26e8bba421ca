package org.condorcod.internal.security;

import java.util.Base64;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Entropy;
import org.condorcod.internal.wire.Failures;

/** The taking up of a session on a new connection (condor_secman.cpp, daemon_command.cpp). */
final class Resumption {
  private static final Log LOG = Log.of(Resumption.class);
  private static final int NONCE_BYTES = 33;

  private Resumption() {}

  /**
   * Resumes the session, and returns whether the daemon knows it. Its answer holds a nonce that the
   * first AES frame vouches for, so a recording of this connection cannot be replayed.
   */
  static boolean confirmed(Channel channel, Session session, Command command, Opening opening) {
    write(channel, session, command, opening, true);
    String code = Opening.readAnswer(channel).string("ReturnCode").orElse("AUTHORIZED");
    LOG.debug(() -> "The daemon answers: " + code);
    if (code.equals("SID_NOT_FOUND")) {
      return false;
    }
    if (!code.equals("AUTHORIZED")) {
      throw Failures.protocol(channel.peerAddress(), "gave an unknown answer about our session");
    }
    session.seenAlive();
    session.protect(channel);
    return true;
  }

  /** Resumes the session with no round trip. A daemon that does not know it just hangs up. */
  static void unconfirmed(Channel channel, Session session, Command command, Opening opening) {
    write(channel, session, command, opening, false);
    session.protect(channel);
  }

  private static void write(
      Channel channel, Session session, Command command, Opening opening, boolean confirm) {
    LOG.debug(() -> "Resuming the session " + session.id() + " for " + command);
    ClassAd.Builder terms =
        ClassAd.builder()
            .set("UseSession", "YES")
            .set("Sid", session.id())
            .set("ResumeResponse", confirm)
            .set("Nonce", Base64.getEncoder().encodeToString(Entropy.bytes(NONCE_BYTES)));
    if (!session.peer().cipher().isEmpty()) {
      terms.set("CryptoMethods", session.peer().cipher());
    }
    opening.write(channel, command, terms);
  }
}
