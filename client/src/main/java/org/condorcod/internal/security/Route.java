package org.condorcod.internal.security;

import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.wire.Channel;

/** A way to reach daemons. */
public interface Route {
  /** A new connection to that daemon, ready for the handshake. */
  Channel open(DaemonAddress to, Deadline deadline);
}
