package org.condorcod.internal.wire;

import java.util.Optional;
import org.condorcod.id.DaemonAddress;

/** The message that has a shared port daemon pass a connection on (shared_port_client.cpp). */
public final class SharedPort {
  /** The name under which the shared port daemon serves a connection itself. */
  public static final String SELF = "self";

  private static final int NO_DEADLINE = -1;
  private static final int FURTHER_ARGUMENTS = 0;

  private SharedPort() {}

  /** Asks for the daemon that {@code sock=} names, if any. No reply comes, so this is held. */
  public static void askFor(DaemonAddress daemon, Channel channel) {
    Optional<String> id = daemon.sharedPortId();
    if (id.isEmpty()) {
      return;
    }
    channel.hold();
    channel.putInt(Command.SHARED_PORT_CONNECT.code());
    channel.putString(id.get());
    channel.putString("condor_cod");
    channel.putInt(NO_DEADLINE);
    channel.putInt(FURTHER_ARGUMENTS);
    channel.endMessage();
    if (!id.get().equals(SELF)) {
      channel.restartDigests();
    }
  }
}
