package org.condorcod.internal.dispatch;

import java.util.LinkedHashMap;
import java.util.Map;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.security.Peer;
import org.condorcod.internal.security.SessionFolder;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.wire.Command;
import org.jspecify.annotations.Nullable;

/**
 * The sessions of the daemons that were used most recently. Starters are many and short-lived, so
 * they have a table of their own, and their sessions are never saved. Thread-safe.
 */
final class KnownDaemons {
  private final @Nullable SessionFolder folder;
  private final Map<DaemonAddress, DaemonSessions> daemons = leastRecentFirst();
  private final Map<DaemonAddress, DaemonSessions> starters = leastRecentFirst();
  private final Map<String, Method> codMethodByHost = leastRecentFirst();

  KnownDaemons(@Nullable SessionFolder folder) {
    this.folder = folder;
  }

  synchronized DaemonSessions get(DaemonAddress address, Command command) {
    Map<DaemonAddress, DaemonSessions> table = command.isForStarter() ? starters : daemons;
    DaemonSessions daemon = table.get(address);
    if (daemon == null) {
      daemon =
          command.isForStarter()
              ? new DaemonSessions(address, null, codMethodByHost.get(address.host()))
              : new DaemonSessions(address, folder, null);
      put(table, address, daemon);
    }
    return daemon;
  }

  /**
   * Notes how we authenticated for COD. A starter serves only the name that owns its job, and
   * another method may give us another name; so starters on that host get this method first.
   */
  synchronized void authenticated(DaemonAddress address, Command command, Peer peer) {
    if (command == Command.CA_AUTH_CMD) {
      Method method = Method.named(peer.method()).orElse(null);
      if (method != null) {
        put(codMethodByHost, address.host(), method);
      }
    }
  }

  synchronized void forget(DaemonAddress address) {
    starters.remove(address);
    daemons.remove(address);
  }

  private static <K, V> Map<K, V> leastRecentFirst() {
    return new LinkedHashMap<>(16, 0.75f, true);
  }

  private static <K, V> void put(Map<K, V> table, K key, V value) {
    table.put(key, value);
    if (table.size() > Limits.DAEMONS_REMEMBERED) {
      table.remove(table.keySet().iterator().next());
    }
  }
}
