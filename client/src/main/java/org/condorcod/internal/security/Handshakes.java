package org.condorcod.internal.security;

import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Command;
import org.jspecify.annotations.Nullable;

/** The connections that one call may make to one daemon. None of them carries the request. */
final class Handshakes {
  private final Policy policy;
  private final Route route;
  private final DaemonAddress to;
  private final Command command;
  private final Deadline deadline;
  private final Resumption resumption;

  Handshakes(Policy policy, Route route, DaemonAddress to, Command command, Deadline deadline) {
    this.policy = policy;
    this.route = route;
    this.to = to;
    this.command = command;
    this.deadline = deadline;
    this.resumption = new Resumption(command, policy.random());
  }

  Channel open() {
    return route.open(to, deadline);
  }

  /** Makes a new session, trying the given method first if the daemon accepts it. */
  Link negotiate(HandshakeMode mode, @Nullable Method tryFirst) {
    Offer offer = policy.offer(command);
    try {
      return negotiate(offer, mode, tryFirst);
    } catch (CodException e) {
      // A starter may have begun to listen only after the first attempt.
      if (command.isForStarter() && isHangUp(e)) {
        return negotiate(offer, mode, tryFirst);
      }
      throw e;
    }
  }

  private Link negotiate(Offer offer, HandshakeMode mode, @Nullable Method tryFirst) {
    Channel channel = open();
    Link link = null;
    try {
      Negotiation negotiation = new Negotiation(policy, to, channel, offer);
      Answer answer = negotiation.propose(mode);
      if (answer.lacksCipher()) {
        throw explain(offer, policy.noCommonCipher("The daemon at " + to, ""));
      }
      if (!answer.skipsAes(offer) || offer.ciphers().size() == 1) {
        link = new Link(channel, negotiation.complete(answer, tryFirst));
        return link;
      }
    } catch (CodException e) {
      throw HangUpDiagnosis.isSilent(channel, e) ? explain(offer, e) : e;
    } finally {
      if (link == null) {
        channel.close();
      }
    }
    return negotiate(offer.with(Cipher.AES), mode, tryFirst);
  }

  /** Finds out why the daemon hung up with no reply. */
  CodException explain(CodException symptom) {
    return explain(policy.offer(command), symptom);
  }

  private CodException explain(Offer offer, CodException symptom) {
    return new HangUpDiagnosis(policy, route, to, deadline).explain(offer, symptom);
  }

  /** Resumes the session on that channel; null, and the channel closed, if it is unknown there. */
  @Nullable Link resume(Channel channel, Session session, HandshakeMode mode) {
    Link link = null;
    try {
      if (resumption.confirmed(channel, session, mode)) {
        link = new Link(channel, session);
      }
      return link;
    } finally {
      if (link == null) {
        channel.close();
      }
    }
  }

  /** Resumes the session with no round trip. A daemon that does not know it hangs up. */
  void resumeUnconfirmed(Link link) {
    resumption.unconfirmed(link.channel(), link.session(), HandshakeMode.RUN);
  }

  /** Whether the daemon knows the session, asked on a connection of its own. */
  boolean knows(Session session, Deadline within) {
    try (Channel channel = route.open(to, within)) {
      if (session.confirmable()) {
        return resumption.confirmed(channel, session, HandshakeMode.CHECK);
      }
      resumption.unconfirmed(channel, session, HandshakeMode.QUERY);
      try {
        HandshakeMode.readAnswer(channel);
        return true;
      } catch (CodException e) {
        if (HangUpDiagnosis.isSilent(channel, e)) {
          return false;
        }
        throw e;
      }
    }
  }

  static boolean isHangUp(CodException e) {
    return e.reason() == Reason.CONNECTION_LOST;
  }
}
