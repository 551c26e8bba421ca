package org.condorcod.internal.dispatch;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.function.BiConsumer;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.id.SessionInfo;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.Handshakes;
import org.condorcod.internal.security.Link;
import org.condorcod.internal.security.Peer;
import org.condorcod.internal.security.Policy;
import org.condorcod.internal.security.SessionFolder;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Dialler;
import org.condorcod.internal.wire.RandomBytes;
import org.condorcod.internal.wire.Routes;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands to daemons, each on a connection of its own, reusing security sessions where it
 * can. Thread-safe. Closing it ends the calls in flight with {@code CANCELLED}.
 */
public final class Connector implements AutoCloseable {
  private final Routes routes;
  private final Dialler dialler;
  private final Brokers brokers;
  private final Policy policy;
  private final KnownDaemons daemons;

  /** A connector that takes its randomness from a default {@link SecureRandom}. */
  public Connector(Config config, @Nullable String onlyTokens, @Nullable Path sessionFolder) {
    this(config, onlyTokens, sessionFolder, null);
  }

  /**
   * Reads the security settings, and opens nothing yet.
   *
   * @param onlyTokens the text of a token file, to authenticate with that and nothing else
   * @param sessionFolder where to keep sessions between processes, if anywhere
   * @param random the source of keys and nonces; with null, a default is created on first use
   */
  public Connector(
      Config config,
      @Nullable String onlyTokens,
      @Nullable Path sessionFolder,
      @Nullable SecureRandom random) {
    routes = new Routes(config);
    dialler = new Dialler(routes);
    RandomBytes bytes = new RandomBytes(random);
    policy = new Policy(config, onlyTokens, bytes);
    brokers = new Brokers(config, dialler, this, bytes);
    daemons =
        new KnownDaemons(sessionFolder == null ? null : new SessionFolder(sessionFolder, policy));
  }

  /**
   * Connects, authenticates or resumes a session, and has {@code request} write the command's
   * messages. It is called again if the daemon provably did not get the first.
   *
   * <p>If the daemon may have acted on the request, the failure is {@code OUTCOME_UNKNOWN}, with
   * the underlying one as its cause. Any other reason means that it did not, or has restarted
   * since.
   *
   * @param underSessionOf an id whose own session, if it has one, is used in place of a credential;
   *     a stale one is {@code CLAIM_NOT_FOUND}
   */
  public Connection send(
      DaemonAddress to,
      Command command,
      @Nullable ClaimId underSessionOf,
      Deadline deadline,
      BiConsumer<Channel, Peer> request) {
    DaemonSessions daemon = daemons.get(to, command);
    CommandSender sender = sender(daemon, command, deadline);
    SessionInfo info = underSessionOf == null ? null : underSessionOf.session().orElse(null);
    CallLimiter.Permit permit = daemon.limiter(command).acquire(deadline);
    Link link = null;
    try {
      link =
          underSessionOf == null || info == null
              ? sender.send(request)
              : sender.send(underSessionOf, info, request);
      daemons.authenticated(to, command, link.session().peer());
      return new Sent(sender, link, permit);
    } finally {
      if (link == null) {
        permit.release();
      }
    }
  }

  /** Who we are to that daemon for that command; from a kept session if any. Runs no command. */
  public Peer identify(DaemonAddress to, Command command, Deadline deadline) {
    Peer peer = sender(daemons.get(to, command), command, deadline).identify();
    daemons.authenticated(to, command, peer);
    return peer;
  }

  /** As {@link #identify}, but always with a new handshake. */
  public Peer identifyAfresh(DaemonAddress to, Command command, Deadline deadline) {
    return sender(daemons.get(to, command), command, deadline).identifyAfresh();
  }

  /**
   * Checks on a daemon that hung up after it was sent a command. If it has gone since, the result
   * is {@code OUTCOME_UNKNOWN}, because repeating the command may kill it again. Otherwise the
   * result is {@code hangUp}.
   */
  public CodException explainLostReply(
      DaemonAddress to, Command command, CodException hangUp, Deadline deadline) {
    return sender(daemons.get(to, command), command, deadline).explainLostReply(hangUp);
  }

  /** Drops the sessions held in memory for that daemon, such as a starter that has ended. */
  public void forget(DaemonAddress daemon) {
    daemons.forget(daemon);
  }

  private CommandSender sender(DaemonSessions daemon, Command command, Deadline deadline) {
    dialler.checkRunning();
    Handshakes handshakes = new Handshakes(policy, this::open, daemon.address(), command, deadline);
    return new CommandSender(daemon, handshakes, command, deadline);
  }

  /** The route to a daemon. */
  private Channel open(DaemonAddress to, Deadline deadline) {
    DaemonAddress direct = routes.direct(to).orElse(null);
    return direct == null ? brokers.open(to, deadline) : dialler.dial(direct, deadline);
  }

  @Override
  public void close() {
    dialler.close();
  }

  private record Sent(CommandSender sender, Link link, CallLimiter.Permit permit)
      implements Connection {
    @Override
    public Channel channel() {
      return link.channel();
    }

    @Override
    public Peer peer() {
      return link.session().peer();
    }

    @Override
    public void close() {
      sender.end(link);
      permit.release();
    }
  }
}
