package org.condorcod.internal.locate;

import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Log;

/** Reads lists of collectors, as a caller gives them or as {@code COLLECTOR_HOST} has them. */
final class CollectorList {
  private static final Log LOG = Log.of(CollectorList.class);
  private static final String SEPARATORS = ", \t";
  private static final String SETTING = "COLLECTOR_HOST";

  /** {@code COLLECTOR_HOST} is this one by default, and is often built from it. */
  private static final String BASE_SETTING = "CONDOR_HOST";

  private CollectorList() {}

  /** A caller's list. Every entry must be an address. */
  static List<DaemonAddress> parse(String hosts, long defaultPort) {
    List<DaemonAddress> addresses = new ArrayList<>();
    for (var each = new StringTokenizer(hosts, SEPARATORS); each.hasMoreTokens(); ) {
      addresses.add(address(each.nextToken(), defaultPort));
    }
    return addresses;
  }

  /** The configured list. A bad entry is skipped with a warning, unless no good one is left. */
  static List<DaemonAddress> configured(Config config, long defaultPort) {
    String hosts = config.get(SETTING).orElse("");
    String base = config.get(BASE_SETTING).orElse("");
    if (!base.isEmpty() && hosts.contains(base)) {
      hosts = hosts.replace(base, withoutComment(base));
    }
    hosts = withoutComment(hosts);
    List<DaemonAddress> addresses = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (var each = new StringTokenizer(hosts, SEPARATORS); each.hasMoreTokens(); ) {
      String entry = each.nextToken();
      try {
        addresses.add(address(entry, defaultPort));
      } catch (CodException e) {
        String setting = base.contains(entry) && hosts.contains(base) ? BASE_SETTING : SETTING;
        problems.add(
            config.describe(setting)
                + " has the entry \""
                + entry
                + "\", which is not of the form HOST or HOST:PORT.");
      }
    }
    if (addresses.isEmpty() && !problems.isEmpty()) {
      throw new CodException(
          Reason.INVALID_CONFIG, problems.get(0) + " Correct it, or name a pool.");
    }
    for (String problem : problems) {
      LOG.warn(problem + " The entry is skipped.");
    }
    return addresses;
  }

  /** Loading the file has warned of the comment. Its words must not be taken for host names. */
  private static String withoutComment(String hosts) {
    int hash = hosts.indexOf('#', hosts.lastIndexOf('>') + 1);
    return hash < 0 ? hosts : hosts.substring(0, hash).strip();
  }

  /** Reads {@code host}, {@code host:port}, either with {@code ?sock=…}, or a full address. */
  static DaemonAddress address(String text, long defaultPort) {
    if (text.startsWith("<")) {
      return DaemonAddress.parse(text);
    }
    int query = text.indexOf('?');
    String host = query < 0 ? text : text.substring(0, query);
    if (!host.startsWith("[") && host.indexOf(':') != host.lastIndexOf(':')) {
      host = "[" + host + "]";
    }
    String port = host.lastIndexOf(':') > host.lastIndexOf(']') ? "" : ":" + defaultPort;
    return DaemonAddress.parse("<" + host + port + (query < 0 ? "" : text.substring(query)) + ">");
  }
}
