package org.condorcod.internal.security;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.id.SessionInfo;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Deadline;
import org.condorcod.internal.wire.Dialler;
import org.condorcod.internal.wire.Routes;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands to daemons, each on a connection of its own, authenticating as seldom as it can.
 * Thread-safe. Closing it ends the calls in flight with {@code CANCELLED}.
 */
public final class Connector implements AutoCloseable {
  private final Routes routes;
  private final Dialler dialler;
  private final Brokers brokers;
  private final Policy policy;
  private final @Nullable SessionFolder folder;

  /** Least recently used first. */
  private final Map<DaemonAddress, Daemon> daemons = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * Reads the security settings, and opens nothing yet.
   *
   * @param onlyTokens the text of a token file, to authenticate with that and nothing else
   * @param sessionFolder where to keep sessions between processes, if anywhere
   */
  public Connector(Config config, @Nullable String onlyTokens, @Nullable Path sessionFolder) {
    routes = new Routes(config);
    dialler = new Dialler(routes);
    brokers = new Brokers(config, dialler, this);
    policy = new Policy(config, onlyTokens);
    folder = sessionFolder == null ? null : new SessionFolder(sessionFolder, policy);
  }

  /**
   * Connects, authenticates or resumes a session, and has {@code request} write the command's
   * messages. It is called again if the daemon provably did not get the first.
   *
   * <p>If the daemon may have acted on the request, the failure is {@code OUTCOME_UNKNOWN}, with
   * the underlying one as its cause. Any other reason means that it did not, or has died since.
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
    Daemon daemon = daemon(to);
    Call call = call(daemon, command, deadline);
    SessionInfo info = underSessionOf == null ? null : underSessionOf.session().orElse(null);
    Gate.Turn turn = daemon.gate().enter(deadline);
    Link link = null;
    try {
      link =
          underSessionOf == null || info == null
              ? call.send(request)
              : call.send(underSessionOf, ClaimSession.of(underSessionOf, info, policy), request);
      return new Sent(call, link, turn);
    } finally {
      if (link == null) {
        turn.leave();
      }
    }
  }

  /** Who we are to that daemon for that command; from a kept session if any. Runs no command. */
  public Peer identify(DaemonAddress to, Command command, Deadline deadline) {
    return call(daemon(to), command, deadline).identify();
  }

  /** As {@link #identify}, but by a new handshake, which shows that one works now. */
  public Peer identifyAfresh(DaemonAddress to, Command command, Deadline deadline) {
    return call(daemon(to), command, deadline).identifyAfresh();
  }

  private Call call(Daemon daemon, Command command, Deadline deadline) {
    dialler.checkRunning();
    Handshakes handshakes = new Handshakes(policy, this::open, daemon.address(), command, deadline);
    return new Call(daemon, handshakes, command, deadline);
  }

  /** The route to a daemon. */
  private Channel open(DaemonAddress to, Deadline deadline) {
    DaemonAddress direct = routes.direct(to).orElse(null);
    return direct == null ? brokers.open(to, deadline) : dialler.dial(direct, deadline);
  }

  private synchronized Daemon daemon(DaemonAddress address) {
    Daemon daemon = daemons.get(address);
    if (daemon == null) {
      if (daemons.size() == Limits.DAEMONS_REMEMBERED) {
        daemons.remove(daemons.keySet().iterator().next());
      }
      daemon = new Daemon(address, folder);
      daemons.put(address, daemon);
    }
    return daemon;
  }

  @Override
  public void close() {
    dialler.close();
  }

  private record Sent(Call call, Link link, Gate.Turn turn) implements Connection {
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
      call.end(link);
      turn.leave();
    }
  }
}
