package org.condorcod.id;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Where an HTCondor daemon listens: a "sinful string" such as {@code
 * <192.0.2.7:9618?alias=ep.example.org&sock=startd_7_ab>}.
 *
 * <p>Immutable. Two addresses are equal if their texts are. No method looks up a name.
 */
public final class DaemonAddress {
  private final String text;
  private final InetSocketAddress primary;
  private final List<InetSocketAddress> endpoints;
  private final List<String> brokers;
  private final @Nullable String sharedPortId;
  private final @Nullable String alias;
  private final @Nullable String privateNetwork;
  private final @Nullable DaemonAddress privateAddress;

  private DaemonAddress(String body, boolean isPrivate) throws Malformed {
    int query = body.indexOf('?');
    text = '<' + body + '>';
    primary = AddressSyntax.endpoint(query < 0 ? body : body.substring(0, query));
    Map<String, String> parameters =
        AddressSyntax.parameters(query < 0 ? "" : body.substring(query + 1));
    List<InetSocketAddress> listed = AddressSyntax.endpoints(parameters.getOrDefault("addrs", ""));
    endpoints = listed.isEmpty() ? List.of(primary) : listed;
    brokers = AddressSyntax.brokers(parameters.getOrDefault("CCBID", ""));
    sharedPortId = name(parameters, "sock");
    alias = name(parameters, "alias");
    String network = parameters.getOrDefault("PrivNet", "");
    privateNetwork = network.isEmpty() ? null : network;
    String inner = parameters.getOrDefault("PrivAddr", "");
    privateAddress = isPrivate || inner.isEmpty() ? null : privateAddress(inner);
  }

  /**
   * Reads {@code <host:port?parameters>}, or the same without the angle brackets. Quotes and white
   * space around it are ignored.
   *
   * @throws CodException {@code INVALID_ADDRESS}, or {@code LIMIT_EXCEEDED} if it is too long
   */
  public static DaemonAddress parse(String text) {
    if (text.length() > Limits.ADDRESS_CHARS) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "The address is longer than the limit of "
              + Limits.ADDRESS_CHARS
              + " characters. Give the address alone.");
    }
    try {
      return of(PastedText.clean(text));
    } catch (Malformed e) {
      throw new CodException(
          Reason.INVALID_ADDRESS,
          "The address "
              + e.getMessage()
              + ". Write it as '<host:port>' or host:port; in a shell, put it in single quotes (in cmd.exe, double ones).");
    }
  }

  static DaemonAddress of(String text) throws Malformed {
    return new DaemonAddress(body(text), false);
  }

  private static String body(String text) throws Malformed {
    if (text.isEmpty()) {
      throw new Malformed("is empty");
    }
    if (text.contains(">#")) {
      throw new Malformed("continues after its '>', as a claim id does");
    }
    if (!text.startsWith("<")) {
      return text;
    }
    if (!text.endsWith(">")) {
      throw new Malformed("does not end with '>'");
    }
    return text.substring(1, text.length() - 1);
  }

  private static DaemonAddress privateAddress(String text) throws Malformed {
    try {
      return new DaemonAddress(body(text), true);
    } catch (Malformed e) {
      throw new Malformed("has a PrivAddr= that " + e.getMessage());
    }
  }

  private static @Nullable String name(Map<String, String> parameters, String key)
      throws Malformed {
    String value = parameters.getOrDefault(key, "");
    if (value.isEmpty()) {
      return null;
    }
    // A daemon on a machine with no name gives its IP address as its alias.
    if (!AddressSyntax.isName(key.equals("alias") ? value.replace(':', '-') : value)) {
      throw new Malformed("has a value of " + key + "= that is not a plain name");
    }
    return value;
  }

  /** The name or IP address before the port; an IPv6 address comes without its brackets. */
  public String host() {
    return primary.getHostString();
  }

  /** The TCP port, which may be a shared one. */
  public int port() {
    return primary.getPort();
  }

  /** The daemon's name at a shared port ({@code sock}). */
  public Optional<String> sharedPortId() {
    return Optional.ofNullable(sharedPortId);
  }

  /** The host name of the daemon, which its certificate must match. */
  public Optional<String> alias() {
    return Optional.ofNullable(alias);
  }

  /** The name of the daemon's private network ({@code PrivNet}). */
  public Optional<String> privateNetwork() {
    return Optional.ofNullable(privateNetwork);
  }

  /** Where peers on the same private network reach the daemon ({@code PrivAddr}). */
  public Optional<DaemonAddress> privateAddress() {
    return Optional.ofNullable(privateAddress);
  }

  /** The places to connect to, unresolved: those in {@code addrs}, or else the host and port. */
  public List<InetSocketAddress> endpoints() {
    return endpoints;
  }

  /**
   * The connection brokers that can reach the daemon, each as {@code address#number}. Behind a CCB
   * tunnel there are several numbers, as in {@code address#1#1}; the first '#' ends the address.
   */
  public List<String> brokers() {
    return brokers;
  }

  /**
   * The address of the daemon with that name behind the same shared port.
   *
   * @throws CodException {@code INVALID_ADDRESS} if no daemon can have that name
   */
  public DaemonAddress withSharedPortId(String id) {
    if (!AddressSyntax.isName(id)) {
      throw new CodException(
          Reason.INVALID_ADDRESS,
          "That is not a shared port id. Use only letters, digits, '.', '_' and '-'.");
    }
    int end = text.length() - 1;
    int query = text.indexOf('?') < 0 ? end : text.indexOf('?');
    var changed = new StringBuilder().append(text, 0, query).append('?');
    for (String parameter :
        AddressSyntax.split(text.substring(Math.min(query + 1, end), end), "&;")) {
      if (!parameter.equals("sock") && !parameter.startsWith("sock=")) {
        changed.append(parameter).append('&');
      }
    }
    return parse(changed.append("sock=").append(id).append('>').toString());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DaemonAddress that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** The address as it was given, in angle brackets. It is printable ASCII with no space. */
  @Override
  public String toString() {
    return text;
  }
}
