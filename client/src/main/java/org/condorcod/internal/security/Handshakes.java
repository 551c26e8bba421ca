package org.condorcod.internal.security;

import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.id.SessionInfo;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Failures;
import org.jspecify.annotations.Nullable;

/** The connections that one call may make to one daemon. None of them carries the request. */
public final class Handshakes {
  private final Policy policy;
  private final Route route;
  private final DaemonAddress to;
  private final Command command;
  private final Deadline deadline;
  private final Resumption resumption;

  public Handshakes(
      Policy policy, Route route, DaemonAddress to, Command command, Deadline deadline) {
    this.policy = policy;
    this.route = route;
    this.to = to;
    this.command = command;
    this.deadline = deadline;
    this.resumption = new Resumption(command, policy.random());
  }

  public Channel open() {
    return route.open(to, deadline);
  }

  /** Makes a new session for the command, trying that method first if the daemon accepts it. */
  public Link negotiate(@Nullable Method tryFirst) {
    return negotiate(HandshakeMode.RUN, tryFirst);
  }

  /** As {@link #negotiate(Method)}, but the daemon runs no command, and the channel is closed. */
  public Link check(@Nullable Method tryFirst) {
    Link link = negotiate(HandshakeMode.CHECK, tryFirst);
    link.channel().close();
    return link;
  }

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
        throw explain(offer, policy.noCommonCipher("The daemon at " + Failures.name(to), ""));
      }
      if (!answer.skipsAes(offer) || offer.ciphers().size() == 1) {
        link = new Link(channel, negotiation.complete(answer, tryFirst));
        return link;
      }
    } catch (CodException e) {
      throw channel.isSilentHangUp(e) ? explain(offer, e) : e;
    } finally {
      if (link == null) {
        channel.close();
      }
    }
    return negotiate(offer.with(Cipher.AES), mode, tryFirst);
  }

  /** Finds out why the daemon hung up with no reply. */
  private CodException explain(Offer offer, CodException symptom) {
    return new HangUpDiagnosis(policy, route, to, deadline).explain(offer, symptom);
  }

  /** Resumes the session that a claim id defines. A stale one is {@code CLAIM_NOT_FOUND}. */
  public Link resume(ClaimId id, SessionInfo info) {
    Session session = ClaimSession.of(id, info, policy);
    Link link = null;
    try {
      if (session.confirmable()) {
        link = resume(open(), session);
      } else if (knows(session, deadline)) {
        link = new Link(open(), session);
        resumeUnconfirmed(link);
      }
    } catch (CodException e) {
      throw isHangUp(e) ? explain(policy.offer(command), e) : e;
    }
    if (link == null) {
      CodException stale = ClaimSession.stale(id);
      // A hang-up, which is all that an old startd says, may also mean that it is not there.
      CodException other = session.confirmable() ? stale : explain(policy.offer(command), stale);
      throw other.reason() == Reason.SECURITY_MISMATCH ? stale : other;
    }
    return link;
  }

  /** Resumes the session on that channel; null, and the channel closed, if it is unknown there. */
  public @Nullable Link resume(Channel channel, Session session) {
    return resume(channel, session, HandshakeMode.RUN);
  }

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
  public void resumeUnconfirmed(Link link) {
    resumption.unconfirmed(link.channel(), link.session(), HandshakeMode.RUN);
  }

  /** Whether the daemon knows the session, asked on a connection of its own. */
  public boolean knows(Session session, Deadline within) {
    try (Channel channel = route.open(to, within)) {
      if (session.confirmable()) {
        return resumption.confirmed(channel, session, HandshakeMode.CHECK);
      }
      resumption.unconfirmed(channel, session, HandshakeMode.QUERY);
      try {
        channel.getAdMessage();
        return true;
      } catch (CodException e) {
        if (channel.isSilentHangUp(e)) {
          return false;
        }
        throw e;
      }
    }
  }

  private static boolean isHangUp(CodException e) {
    return e.reason() == Reason.CONNECTION_LOST;
  }
}
