package org.condorcod.internal.security;

import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/** The connections that one call may make to one daemon. None of them carries the request. */
final class Handshakes {
  private final Policy policy;
  private final Route route;
  private final DaemonAddress to;
  private final Command command;
  private final Deadline deadline;

  Handshakes(Policy policy, Route route, DaemonAddress to, Command command, Deadline deadline) {
    this.policy = policy;
    this.route = route;
    this.to = to;
    this.command = command;
    this.deadline = deadline;
  }

  Channel open() {
    return route.open(to, deadline);
  }

  /** Makes a new session. */
  Link negotiate(Opening opening) {
    return negotiate(policy.offer(command), opening);
  }

  private Link negotiate(Offer offer, Opening opening) {
    Channel channel = open();
    Link link = null;
    try {
      Negotiation negotiation = new Negotiation(policy, to, channel, offer);
      Answer answer = negotiation.propose(opening);
      if (answer.lacksCipher()) {
        throw explain(offer, policy.noCommonCipher("The daemon at " + to, ""));
      }
      if (!answer.passesOverAes(offer) || offer.ciphers().size() == 1) {
        link = new Link(channel, negotiation.complete(answer));
        return link;
      }
    } catch (CodException e) {
      throw HangUp.isSilent(channel, e) ? explain(offer, e) : e;
    } finally {
      if (link == null) {
        channel.close();
      }
    }
    return negotiate(offer.with(Cipher.AES), opening);
  }

  /** The cause behind a daemon's wordless refusal. */
  CodException explain(CodException symptom) {
    return explain(policy.offer(command), symptom);
  }

  private CodException explain(Offer offer, CodException symptom) {
    return new HangUp(policy, route, to, deadline).explain(offer, symptom);
  }

  /** Resumes the session on that channel; null, and the channel closed, if it is unknown there. */
  @Nullable Link resume(Channel channel, Session session, Opening opening) {
    Link link = null;
    try {
      if (Resumption.confirmed(channel, session, command, opening)) {
        link = new Link(channel, session);
      }
      return link;
    } finally {
      if (link == null) {
        channel.close();
      }
    }
  }

  /** Whether the daemon knows the session, asked on a connection of its own. */
  boolean knows(Session session, Deadline within) {
    try (Channel channel = route.open(to, within)) {
      if (session.confirmable()) {
        return Resumption.confirmed(channel, session, command, Opening.CHECK);
      }
      Resumption.unconfirmed(channel, session, command, Opening.QUERY);
      try {
        Opening.readAnswer(channel);
        return true;
      } catch (CodException e) {
        if (HangUp.isSilent(channel, e)) {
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
