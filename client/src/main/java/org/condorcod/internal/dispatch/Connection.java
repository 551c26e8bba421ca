package org.condorcod.internal.dispatch;

import org.condorcod.internal.security.Peer;
import org.condorcod.internal.wire.Channel;

/** A connection on which a command has been sent, and its reply can be read. Close it. */
public interface Connection extends AutoCloseable {
  /** Where the reply comes, and further messages of the command go. */
  Channel channel();

  /** The result of the handshake. */
  Peer peer();

  @Override
  void close();
}
