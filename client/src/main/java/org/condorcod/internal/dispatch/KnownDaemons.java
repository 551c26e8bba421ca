package org.condorcod.internal.dispatch;

import static org.condorcod.internal.text.Limits.DAEMONS_REMEMBERED;

import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.security.Peer;
import org.condorcod.internal.security.SessionFolder;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.wire.Command;
import org.jspecify.annotations.Nullable;

/**
 * The sessions of the daemons that were used most recently. Starters are many and short-lived, so
 * they have a table of their own, and their sessions are never saved. Thread-safe.
 */
final class KnownDaemons {
  private final @Nullable SessionFolder folder;
  private final BoundedCache<DaemonSessions> daemons = new BoundedCache<>(DAEMONS_REMEMBERED);
  private final BoundedCache<DaemonSessions> starters = new BoundedCache<>(DAEMONS_REMEMBERED);
  private final BoundedCache<Method> codMethodByHost = new BoundedCache<>(DAEMONS_REMEMBERED);

  KnownDaemons(@Nullable SessionFolder folder) {
    this.folder = folder;
  }

  synchronized DaemonSessions get(DaemonAddress address, Command command) {
    BoundedCache<DaemonSessions> table = command.isForStarter() ? starters : daemons;
    DaemonSessions daemon = table.get(address);
    if (daemon == null) {
      daemon =
          command.isForStarter()
              ? new DaemonSessions(address, null, codMethodByHost.get(address.host()))
              : new DaemonSessions(address, folder, null);
      table.put(address, daemon);
    }
    return daemon;
  }

  /**
   * Notes how we authenticated for COD. A starter serves only the name that owns its job, and
   * another method may give us another name; so starters on that host get this method first.
   */
  void authenticated(DaemonAddress address, Command command, Peer peer) {
    if (command == Command.CA_AUTH_CMD) {
      Method method = Method.named(peer.method()).orElse(null);
      if (method != null) {
        codMethodByHost.put(address.host(), method);
      }
    }
  }

  void forget(DaemonAddress address) {
    starters.remove(address);
    daemons.remove(address);
  }
}
