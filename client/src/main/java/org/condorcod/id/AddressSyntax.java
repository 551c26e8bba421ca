package org.condorcod.id;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The parts of an address, as {@code condor_utils/condor_sinful.cpp} writes them. */
final class AddressSyntax {
  private static final int MAX_NAME_LENGTH = 255;

  private AddressSyntax() {}

  /** Reads {@code host:port} or {@code [IPv6]:port}. */
  static InetSocketAddress endpoint(String text) throws Malformed {
    int colon = text.lastIndexOf(':');
    if (colon < 0 || text.endsWith("]")) {
      throw new Malformed("has no port");
    }
    long port = Ascii.number(text.substring(colon + 1), 5);
    if (port < 1 || port > 65_535) {
      throw new Malformed("has a port that is not a number from 1 to 65535");
    }
    return InetSocketAddress.createUnresolved(host(text.substring(0, colon)), (int) port);
  }

  private static String host(String text) throws Malformed {
    if (text.startsWith("[") && text.endsWith("]")) {
      String literal = text.substring(1, text.length() - 1);
      if (!isIpv6(literal)) {
        throw new Malformed("has no IPv6 address between its square brackets");
      }
      return literal;
    }
    if (isIpv6(text)) {
      throw new Malformed("has an IPv6 address that is not in square brackets");
    }
    if (!isName(text)) {
      throw new Malformed("has a host that is neither a name nor an IP address");
    }
    return text;
  }

  private static boolean isIpv6(String text) {
    int zone = text.indexOf('%');
    String bare = zone < 0 ? text : text.substring(0, zone);
    return bare.length() <= 45
        && bare.indexOf(':') < bare.lastIndexOf(':')
        && Ascii.isMadeOf(bare, "0123456789abcdefABCDEF:.")
        && (zone < 0 || isName(text.substring(zone + 1)));
  }

  /** Whether the text can name a host or a shared port's socket. */
  static boolean isName(String text) {
    return text.length() <= MAX_NAME_LENGTH
        && Ascii.isWord(text, "._-")
        && !Ascii.isMadeOf(text, ".");
  }

  /**
   * Reads {@code addrs}, where {@code +} separates the entries and {@code -} stands for a colon.
   */
  static List<InetSocketAddress> endpoints(String addrs) throws Malformed {
    var endpoints = new ArrayList<InetSocketAddress>();
    for (String entry : split(addrs, "+")) {
      int dash = entry.lastIndexOf('-');
      String host = entry.substring(0, Math.max(dash, 0));
      String port = entry.substring(dash + 1);
      try {
        endpoints.add(
            endpoint((host.startsWith("[") ? host.replace('-', ':') : host) + ':' + port));
      } catch (Malformed e) {
        throw new Malformed("has an entry in addrs= that is not host-port");
      }
    }
    return List.copyOf(endpoints);
  }

  /**
   * Reads {@code CCBID}: entries of the form {@code broker#number}, separated by spaces. A CCB
   * tunnel adds one {@code #number} for each further broker.
   */
  static List<String> brokers(String contacts) throws Malformed {
    List<String> brokers = split(contacts, " ");
    for (String broker : brokers) {
      int hash = broker.indexOf('#');
      if (hash < 1 || !Ascii.isMadeOf(broker.substring(hash + 1), "0123456789#")) {
        throw new Malformed("has an entry in CCBID= that is not broker#number");
      }
    }
    return List.copyOf(brokers);
  }

  /** Reads what follows the {@code ?}. Of two parameters with one name, the last counts. */
  static Map<String, String> parameters(String query) throws Malformed {
    var parameters = new HashMap<String, String>();
    for (String parameter : split(query, "&;")) {
      int equals = parameter.indexOf('=');
      String name = equals < 0 ? parameter : parameter.substring(0, equals);
      String value = equals < 0 ? "" : parameter.substring(equals + 1);
      // '#' stays out of the others, so that the tail of an id is never taken for a parameter.
      String marks = "._-:[]+%=?,/@" + (name.equals("CCBID") || name.equals("PrivNet") ? "#" : "");
      if (!Ascii.isWord(name, "._-") || !(value.isEmpty() || Ascii.isWord(value, marks))) {
        throw new Malformed("has a parameter with a space, a quote or another stray character");
      }
      parameters.put(name, decode(value));
    }
    return parameters;
  }

  /** Decodes {@code %xx}, and nothing else: {@code +} is not a space here. */
  private static String decode(String value) throws Malformed {
    var decoded = new StringBuilder(value.length());
    for (int i = 0; i < value.length(); i++) {
      int c = value.charAt(i);
      if (c == '%') {
        c = Ascii.hex(value, i + 1, 2);
        i += 2;
      }
      if (c < 0) {
        throw new Malformed("has a % that two hexadecimal digits do not follow");
      }
      if (Character.isISOControl(c)) {
        throw new Malformed("has a control character in a parameter");
      }
      decoded.append((char) c);
    }
    return decoded.toString();
  }

  /** The pieces between any of the separators, without the empty ones. */
  static List<String> split(String text, String separators) {
    var pieces = new ArrayList<String>();
    int from = 0;
    for (int i = 0; i <= text.length(); i++) {
      if (i == text.length() || separators.indexOf(text.charAt(i)) >= 0) {
        if (i > from) {
          pieces.add(text.substring(from, i));
        }
        from = i + 1;
      }
    }
    return pieces;
  }
}
