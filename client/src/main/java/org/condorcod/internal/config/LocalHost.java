package org.condorcod.internal.config;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** This machine's names and addresses, as HTCondor chooses them (ipv6_hostname.cpp). */
final class LocalHost {
  private volatile @Nullable String canonical;

  String shortName(Macros macros) {
    String configured = macros.value("NETWORK_HOSTNAME");
    return Values.split(configured.isEmpty() ? ownName() : configured, '.').get(0);
  }

  /** Asks the resolver only where neither the configuration nor the system gives a whole name. */
  String fullName(Macros macros) {
    String name = macros.value("NETWORK_HOSTNAME");
    if (name.isEmpty()) {
      name = ownName();
      if (!name.contains(".") && !Boolean.TRUE.equals(Values.truth(macros.value("NO_DNS")))) {
        name = canonicalName(name);
      }
    }
    String domain = name.contains(".") ? "" : macros.value("DEFAULT_DOMAIN_NAME");
    return domain.isEmpty() || domain.startsWith(".") ? name + domain : name + "." + domain;
  }

  /** The most public address of that many bytes that NETWORK_INTERFACE allows; "" if none. */
  static String address(Macros macros, int bytes) {
    List<String> patterns = Values.words(macros.value("NETWORK_INTERFACE"));
    String best = "";
    int bestReach = -1;
    try {
      for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
        for (InetAddress address : Collections.list(device.getInetAddresses())) {
          String text = Values.split(address.getHostAddress(), '%').get(0);
          if (address.getAddress().length == bytes
              && reach(address) > bestReach
              && (matches(patterns, text) || matches(patterns, device.getName()))) {
            best = text;
            bestReach = reach(address);
          }
        }
      }
    } catch (SocketException e) {
      return "";
    }
    return best;
  }

  private static int reach(InetAddress address) {
    if (address.isLoopbackAddress()) {
      return 0;
    }
    return address.isLinkLocalAddress() ? 1 : address.isSiteLocalAddress() ? 2 : 3;
  }

  private static boolean matches(List<String> patterns, String text) {
    for (String pattern : patterns) {
      int star = pattern.indexOf('*');
      if (star < 0
          ? text.equalsIgnoreCase(pattern)
          : text.startsWith(pattern.substring(0, star))
              && text.endsWith(pattern.substring(star + 1))) {
        return true;
      }
    }
    return patterns.isEmpty();
  }

  private static String ownName() {
    List<String> kernel = Machine.systemFile("/proc/sys/kernel/hostname");
    try {
      return kernel.isEmpty() ? InetAddress.getLocalHost().getHostName() : kernel.get(0);
    } catch (UnknownHostException e) {
      return "localhost";
    }
  }

  private String canonicalName(String name) {
    String known = canonical;
    if (known == null) {
      try {
        InetAddress address = InetAddress.getLocalHost();
        String found = address.getCanonicalHostName();
        known = found.equals(address.getHostAddress()) ? name : found;
      } catch (UnknownHostException e) {
        known = name;
      }
      canonical = known;
    }
    return known;
  }
}
