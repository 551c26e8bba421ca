package org.condorcod.internal.wire;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.condorcod.internal.concurrent.Blocking;
import org.condorcod.internal.concurrent.Deadline;

/** Name look-ups that obey a deadline. The JDK's own cannot even be interrupted. */
final class Resolver {
  private Resolver() {}

  /** All the addresses of the endpoint's host. The exception's message says why there is none. */
  static List<InetSocketAddress> resolve(
      InetSocketAddress endpoint, Deadline deadline, Dialler dialler) throws IOException {
    if (!endpoint.isUnresolved()) {
      return List.of(endpoint);
    }
    String host = endpoint.getHostString();
    InetAddress[] addresses =
        isLiteral(host)
            ? InetAddress.getAllByName(host)
            : await(host, () -> InetAddress.getAllByName(host), deadline, dialler);
    List<InetSocketAddress> resolved = new ArrayList<>();
    for (InetAddress address : addresses) {
      resolved.add(new InetSocketAddress(address, endpoint.getPort()));
    }
    return resolved;
  }

  static InetAddress[] await(
      String host, Callable<InetAddress[]> lookUp, Deadline deadline, Dialler dialler)
      throws IOException {
    String tooSlow = "the name server did not answer for " + host + " in time";
    try {
      return Blocking.call(deadline, tooSlow, dialler::checkRunning, lookUp);
    } catch (UnknownHostException e) {
      throw new IOException("no host is known by the name " + host, e);
    }
  }

  /** Whether the JDK takes this for an address, and so asks no name server. */
  private static boolean isLiteral(String host) {
    if (host.indexOf(':') >= 0) {
      return host.charAt(0) == ':' || Character.digit(host.charAt(0), 16) >= 0;
    }
    int dots = 0;
    int part = 0;
    for (int i = 0; i < host.length(); i++) {
      char c = host.charAt(i);
      if (c == '.' && i > 0 && host.charAt(i - 1) != '.') {
        dots++;
        part = 0;
      } else {
        part = 10 * part + (c - '0');
        if (c < '0' || c > '9' || part > 255) {
          return false;
        }
      }
    }
    return dots == 3 && !host.endsWith(".");
  }
}
