package org.condorcod.internal.wire;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;

/** Chooses among the ways to a daemon that its address offers (daemon.cpp, sock.cpp). */
public final class Routes {
  private final Config config;
  private final boolean ipv4;
  private final boolean ipv6;

  /** The routes that this configuration allows. */
  public Routes(Config config) {
    this.config = config;
    this.ipv4 = isEnabled(config, "ENABLE_IPV4");
    this.ipv6 = isEnabled(config, "ENABLE_IPV6");
  }

  private static boolean isEnabled(Config config, String protocol) {
    return config.get(protocol).orElse("auto").equalsIgnoreCase("auto")
        || config.bool(protocol, true);
  }

  /**
   * The address to connect to; empty if the daemon must be reached through a broker. We never try
   * such a daemon's own address, because from here it may lead to another machine.
   */
  public Optional<DaemonAddress> direct(DaemonAddress daemon) {
    if (!sharesPrivateNetwork(daemon)) {
      return daemon.brokers().isEmpty() ? Optional.of(daemon) : Optional.empty();
    }
    DaemonAddress inside = daemon.privateAddress().orElse(daemon);
    boolean portItself = daemon.sharedPortId().orElse("").equals(SharedPort.SELF);
    return Optional.of(portItself ? inside.withSharedPortId(SharedPort.SELF) : inside);
  }

  /** Whether the daemon's private network is the one that this machine is on. */
  public boolean sharesPrivateNetwork(DaemonAddress daemon) {
    String theirs = daemon.privateNetwork().orElse(null);
    if (theirs == null) {
      return false;
    }
    // Ours defaults to the full host name, which is worth a look-up only if the short one fits.
    boolean mayMatch =
        config.origin("PRIVATE_NETWORK_NAME").isPresent()
            || theirs.startsWith(config.get("HOSTNAME").orElse(""));
    return mayMatch && theirs.equals(config.get("PRIVATE_NETWORK_NAME").orElse(""));
  }

  /** The endpoints that may be used, best first. Adds a reason for each of the others. */
  List<InetSocketAddress> choose(List<InetSocketAddress> endpoints, List<String> reasons) {
    boolean elsewhere = false;
    for (InetSocketAddress endpoint : endpoints) {
      InetAddress address = endpoint.getAddress();
      elsewhere |= !address.isLoopbackAddress() && !address.isLinkLocalAddress();
    }
    boolean reorder =
        endpoints.size() > 1 && config.bool("IGNORE_TARGET_PROTOCOL_PREFERENCE", true);
    List<InetSocketAddress> chosen = new ArrayList<>();
    int preferred = 0;
    for (InetSocketAddress endpoint : endpoints) {
      boolean four = endpoint.getAddress() instanceof Inet4Address;
      if (!(four ? ipv4 : ipv6)) {
        reasons.add(Failures.name(endpoint) + ": ENABLE_IPV" + (four ? 4 : 6) + " is false");
      } else if (elsewhere && endpoint.getAddress().isLoopbackAddress()) {
        reasons.add(Failures.name(endpoint) + ": not tried, as it would reach this machine");
      } else if (reorder && four == config.bool("PREFER_OUTBOUND_IPV4", true)) {
        chosen.add(preferred++, endpoint);
      } else {
        chosen.add(endpoint);
      }
    }
    return chosen;
  }
}
