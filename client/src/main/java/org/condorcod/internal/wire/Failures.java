package org.condorcod.internal.wire;

import java.net.InetSocketAddress;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;

/** The messages for the ways in which a connection fails. */
public final class Failures {
  private Failures() {}

  /** The peer did something that CEDAR does not allow; {@code what} says what, as "sent …". */
  public static CodException protocol(InetSocketAddress peer, String what) {
    return new CodException(
        Reason.PROTOCOL_ERROR,
        "The peer at "
            + name(peer)
            + " "
            + what
            + ". Check that this address is an HTCondor daemon's, and that nothing on the way"
            + " alters its traffic.");
  }

  /** The deadline passed while we waited for that peer. */
  public static CodException timeout(InetSocketAddress peer) {
    return new CodException(
        Reason.TIMEOUT,
        "The daemon at "
            + name(peer)
            + " did not answer in time. It may be overloaded or hung: look at its log, or allow a"
            + " longer timeout.");
  }

  static CodException hungUp(InetSocketAddress peer) {
    return new CodException(
        Reason.CONNECTION_LOST,
        "The daemon at " + name(peer) + " closed the connection. Its log may say why.");
  }

  /** The peer went past a limit; {@code what} is its unit, as "bytes in a string". */
  public static CodException limit(InetSocketAddress peer, String what, long limit) {
    return new CodException(
        Reason.LIMIT_EXCEEDED,
        "The peer at "
            + name(peer)
            + " went past the limit of "
            + limit
            + " "
            + what
            + ". Check that this address is an HTCondor daemon's.");
  }

  /** The address as {@code host:port}, with no name look-up. */
  public static String name(InetSocketAddress address) {
    String host = address.getHostString();
    return (host.indexOf(':') < 0 ? host : "[" + host + "]") + ":" + address.getPort();
  }

  /** The daemon by its machine's name, where its address tells that. */
  public static String name(DaemonAddress daemon) {
    return machineOf(daemon)
        .map(machine -> machine + ":" + daemon.port())
        .orElse(daemon.toString());
  }

  /** "localhost" and an IPv6 address say less than the address does. */
  static Optional<String> machineOf(DaemonAddress daemon) {
    return daemon.alias().filter(alias -> !alias.equals("localhost") && alias.indexOf(':') < 0);
  }
}
