package org.condorcod.internal.dispatch;

import java.io.IOException;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.SessionInfo;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.security.Handshakes;
import org.condorcod.internal.security.Link;
import org.condorcod.internal.security.Peer;
import org.condorcod.internal.security.Session;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Failures;
import org.jspecify.annotations.Nullable;

/**
 * Sends one command. The request is written a second time only once the daemon has said that it
 * does not know the session under which the first was sent.
 */
final class CommandSender {
  private static final Log LOG = Log.of(CommandSender.class);

  /** How long a reply may take before we ask whether the session was still good. */
  private static final Duration PROMPT_REPLY = Duration.ofMillis(100);

  private static final Duration PROBE_TIME = Duration.ofSeconds(5);

  private final DaemonSessions daemon;
  private final Handshakes handshakes;
  private final Command command;
  private final Deadline deadline;

  /** The bytes received on the request's connection before the request was written. */
  private long receivedBefore;

  CommandSender(DaemonSessions daemon, Handshakes handshakes, Command command, Deadline deadline) {
    this.daemon = daemon;
    this.handshakes = handshakes;
    this.command = command;
    this.deadline = deadline;
  }

  Peer identify() {
    Session kept = daemon.sessionFor(command, deadline);
    return kept != null ? kept.peer() : identifyAfresh();
  }

  Peer identifyAfresh() {
    return negotiate(handshakes::check).session().peer();
  }

  /** Sends the request under a negotiated session: a kept one, or else a new one. */
  Link send(BiConsumer<Channel, Peer> request) {
    while (true) {
      Session kept = daemon.sessionFor(command, deadline);
      if (kept == null) {
        return deliver(negotiate(handshakes::negotiate), request);
      }
      Channel channel = handshakes.open();
      Link link =
          maySkipConfirmation(channel)
              ? sendAtOnce(new Link(channel, kept), request)
              : sendOnceConfirmed(channel, kept, request);
      if (link != null) {
        return link;
      }
      LOG.debug(() -> "The daemon no longer knows the session; authenticating again");
      daemon.forget(kept);
    }
  }

  /** Sends the request under the session that a claim id defines. */
  Link send(ClaimId id, SessionInfo info, BiConsumer<Channel, Peer> request) {
    return deliver(handshakes.resume(id, info), request);
  }

  /**
   * Ends the call. A daemon that has stopped authorizing a session hangs up with no reply. So an
   * unanswered session is dropped, and the next handshake gets the reason.
   */
  void end(Link link) {
    link.channel().close();
    if (alwaysAnswered() && link.channel().bytesReceived() == receivedBefore) {
      daemon.forget(link.session());
    }
  }

  private Link negotiate(Function<@Nullable Method, Link> handshake) {
    CodException failure = null;
    try {
      Link link = handshake.apply(daemon.firstMethod());
      daemon.keep(link.session());
      return link;
    } catch (CodException e) {
      failure = e;
      throw e;
    } finally {
      daemon.handshakeEnded(failure);
    }
  }

  private @Nullable Link sendOnceConfirmed(
      Channel channel, Session session, BiConsumer<Channel, Peer> request) {
    Link link;
    try {
      link = handshakes.resume(channel, session);
    } catch (CodException e) {
      if (e.reason() == Reason.CONNECTION_LOST) {
        return null;
      }
      throw e;
    }
    return link == null ? null : deliver(link, request);
  }

  /**
   * Without the daemon's nonce, whoever records a connection could replay it; so we skip it only on
   * loopback, where only root can record. The command must also have a reply, since nothing else
   * shows that it arrived.
   */
  private boolean maySkipConfirmation(Channel channel) {
    return alwaysAnswered() && channel.peerAddress().getAddress().isLoopbackAddress();
  }

  private boolean alwaysAnswered() {
    return command == Command.CA_AUTH_CMD || command == Command.QUERY_STARTD_ADS;
  }

  /** Sends everything in one write. Null if the daemon turns out not to know the session. */
  private @Nullable Link sendAtOnce(Link link, BiConsumer<Channel, Peer> request) {
    Channel channel = link.channel();
    Session session = link.session();
    long sentAt = System.nanoTime();
    handshakes.resumeUnconfirmed(link);
    try {
      write(link, request);
      if (channel.awaitInput(PROMPT_REPLY)) {
        channel.hasMore();
        session.seenAlive();
        return link;
      }
    } catch (CodException e) {
      channel.close();
      if (!channel.isSilentHangUp(e)) {
        throw afterWriting(e, channel.bytesSent() > 0);
      }
      if (isDead(session, deadline)) {
        return null;
      }
      throw afterHangUp(session, e);
    }
    if (!session.seenAliveSince(sentAt) && isDead(session, deadline.atMost(PROBE_TIME))) {
      // The daemon may have replied just before it restarted.
      if (!hasReply(channel)) {
        channel.close();
        return null;
      }
    }
    return link;
  }

  private static boolean hasReply(Channel channel) {
    try {
      return channel.awaitInput(Duration.ZERO) && channel.bytesReceived() > 0;
    } catch (CodException e) {
      return false;
    }
  }

  /**
   * Whether the daemon says that it does not know a session that has not expired. It has then
   * restarted: before our request, which it could not read, or after, which undid the request.
   */
  private boolean isDead(Session session, Deadline within) {
    try {
      return !handshakes.knows(session, within) && !session.expired();
    } catch (CodException e) {
      LOG.debug(() -> "Cannot tell whether the session is still good: " + e.getMessage());
      return false;
    }
  }

  /** A new handshake shows whether the daemon is gone, or no longer lets us in. */
  private CodException afterHangUp(Session session, CodException hangUp) {
    daemon.forget(session);
    CodException refusal = tryHandshake();
    if (refusal == null) {
      return afterWriting(hangUp, true);
    }
    // A peer that closes with unread data resets the connection. So a reset shows that the request
    // was never read, as when a shared port's daemon had gone before it was sent.
    boolean unread = hangUp.getCause() instanceof IOException;
    if (refusal.reason() == Reason.NOT_AUTHORIZED
        || (unread && refusal.reason() == Reason.DAEMON_NOT_FOUND)) {
      return refusal;
    }
    return isGone(refusal) && !unread ? died(hangUp) : afterWriting(hangUp, true);
  }

  CodException explainLostReply(CodException hangUp) {
    CodException refusal = tryHandshake();
    return refusal != null && isGone(refusal) ? died(hangUp) : hangUp;
  }

  /** Returns the failure, or null if the handshake works. */
  private @Nullable CodException tryHandshake() {
    try {
      daemon.keep(handshakes.check(daemon.firstMethod()).session());
      return null;
    } catch (CodException e) {
      return e;
    }
  }

  /** A connection that fails only for lack of time shows nothing. */
  private boolean isGone(CodException refusal) {
    return refusal.reason() == Reason.DAEMON_NOT_FOUND
        || (refusal.reason() == Reason.UNREACHABLE && !deadline.expired());
  }

  private CodException died(CodException hangUp) {
    return new CodException(
        Reason.OUTCOME_UNKNOWN,
        "The daemon at "
            + Failures.name(daemon.address())
            + " died after it was sent the request, and the request may have killed it. Read its log before you send the same request again.",
        hangUp);
  }

  private Link deliver(Link link, BiConsumer<Channel, Peer> request) {
    long sentBefore = link.channel().bytesSent();
    try {
      write(link, request);
      return link;
    } catch (CodException e) {
      throw afterWriting(e, link.channel().bytesSent() > sentBefore);
    }
  }

  private void write(Link link, BiConsumer<Channel, Peer> request) {
    Channel channel = link.channel();
    boolean written = false;
    try {
      receivedBefore = channel.bytesReceived();
      channel.limitMessages(Limits.MESSAGE_BYTES);
      channel.hold();
      request.accept(channel, link.session().peer());
      // Do not send a request if nobody will wait for its reply.
      if (Thread.currentThread().isInterrupted()) {
        throw Interrupts.cancelled();
      }
      if (deadline.expired()) {
        throw Failures.timeout(channel.peerAddress());
      }
      channel.flush();
      written = true;
      LOG.debug(() -> "Sent " + command + " to " + daemon.address());
    } finally {
      if (!written) {
        channel.close();
      }
    }
  }

  private static CodException afterWriting(CodException failure, boolean anythingSent) {
    return anythingSent
        ? new CodException(
            Reason.OUTCOME_UNKNOWN,
            failure.getMessage() + " The command may have been carried out.",
            failure)
        : failure;
  }
}
