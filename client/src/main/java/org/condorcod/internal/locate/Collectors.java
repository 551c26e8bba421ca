package org.condorcod.internal.locate;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.security.Connection;
import org.condorcod.internal.security.Connector;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Deadline;

/** The collectors of one pool, asked in turn until one answers. */
public final class Collectors {
  private static final Log LOG = Log.of(Collectors.class);

  /** How long a collector may stay silent while there is another to try. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Connector connector;
  private final List<DaemonAddress> addresses = new ArrayList<>();

  Collectors(Connector connector, String hosts, long defaultPort) {
    this.connector = connector;
    for (var each = new StringTokenizer(hosts, ", \t"); each.hasMoreTokens(); ) {
      addresses.add(address(each.nextToken(), defaultPort));
    }
  }

  public boolean isEmpty() {
    return addresses.isEmpty();
  }

  /** All that the first collector to answer has. */
  public List<ClassAd> ask(SlotQuery query, Deadline deadline) {
    List<ClassAd> slots = new ArrayList<>();
    stream(query, deadline, slots::add);
    return slots;
  }

  /** Hands on each ad as it comes. Once a collector has begun to answer, no other is tried. */
  public void stream(SlotQuery query, Deadline deadline, Consumer<ClassAd> consumer) {
    try (Connection connection = firstToAnswer(query, deadline)) {
      connection.channel().deadline(deadline);
      SlotQuery.read(connection.channel(), consumer);
    }
  }

  private Connection firstToAnswer(SlotQuery query, Deadline deadline) {
    if (addresses.isEmpty()) {
      throw new CodException(
          Reason.DAEMON_NOT_FOUND,
          "No pool is configured. Name its collector with -pool, or set COLLECTOR_HOST.");
    }
    StringBuilder failures = new StringBuilder();
    for (int i = 0; ; i++) {
      int left = addresses.size() - i;
      Deadline turn =
          left == 1
              ? deadline
              : deadline.atMost(PATIENCE).atMost(deadline.remaining().dividedBy(left));
      try {
        return answering(addresses.get(i), query, turn);
      } catch (CodException e) {
        if (e.reason() == Reason.CANCELLED) {
          throw e;
        }
        LOG.debug(e::getMessage);
        failures.append("\n  ").append(e.getMessage());
        if (left == 1) {
          throw new CodException(e.reason(), "No collector of the pool answered:" + failures, e);
        }
      }
    }
  }

  private Connection answering(DaemonAddress collector, SlotQuery query, Deadline turn) {
    Connection connection = query.send(connector, collector, null, turn);
    try {
      if (!connection.channel().awaitInput(turn.remaining())) {
        throw new CodException(Reason.TIMEOUT, "The collector " + collector + " stayed silent.");
      }
      return connection;
    } catch (CodException e) {
      connection.close();
      throw e;
    }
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
