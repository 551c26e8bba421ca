package org.condorcod.internal.locate;

import static org.condorcod.internal.locate.StartdName.literal;
import static org.condorcod.internal.locate.StartdName.starts;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.security.Connector;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Completes an address that lacks {@code sock=} or a CCB contact, as old ids do. Such a port is
 * either the startd's own, or a shared port whose default daemon is a collector. Both answer a
 * query for slots, and the slots' ads hold the full address.
 */
public final class PortSearch {
  private static final Log LOG = Log.of(PortSearch.class);
  private static final int MOST_REMEMBERED = 4096;

  private final Locator locator;
  private final Connector connector;
  private final Set<DaemonAddress> ownPorts = ConcurrentHashMap.newKeySet();

  /** A search that dials nothing until asked. */
  public PortSearch(Locator locator, Connector connector) {
    this.locator = locator;
    this.connector = connector;
  }

  /** The startd at this address. It dials that address alone. */
  public DaemonAddress startdAt(DaemonAddress address, @Nullable ClaimId id, Deadline deadline) {
    try {
      return isComplete(address) ? address : askPort(address, id, deadline).orElse(address);
    } catch (CodException e) {
      return orAsGiven(address, e);
    }
  }

  /** The startd of this id: by its own port, the local address file, or the configured pool. */
  public DaemonAddress startdOf(ClaimId id, Deadline deadline) {
    DaemonAddress address = id.address();
    if (isComplete(address)) {
      return address;
    }
    boolean hasPool = !locator.collectors(Optional.empty()).isEmpty();
    try {
      Deadline turn = hasPool ? deadline.atMost(deadline.remaining().dividedBy(2)) : deadline;
      return askPort(address, id, turn).or(() -> askElsewhere(id, deadline)).orElse(address);
    } catch (CodException e) {
      return askElsewhere(id, deadline).orElseGet(() -> orAsGiven(address, e));
    }
  }

  /** The startd that is now where this id's was, whose {@code sock=} nobody answers to. */
  public Optional<DaemonAddress> successorOf(ClaimId id, Deadline deadline) {
    DaemonAddress port = DaemonAddress.parse(hostAndPort(id.address()));
    Optional<DaemonAddress> found;
    try {
      found = askPort(port, id, deadline).or(() -> askElsewhere(id, deadline));
    } catch (CodException e) {
      found = askElsewhere(id, deadline);
    }
    return found.filter(address -> !address.sharedPortId().equals(id.address().sharedPortId()));
  }

  /** The pool's startd that advertises this claim, or else the one at the id's host and port. */
  public Optional<DaemonAddress> startdIn(Collectors pool, ClaimId id, Deadline deadline) {
    String advertises =
        starts(idAttribute(id), id.address() + "#" + id.birthdate().getEpochSecond() + "#");
    return best(pool.ask(query(isAt(id.address()) + " || " + advertises, id), deadline), id);
  }

  private boolean isComplete(DaemonAddress address) {
    return namesDaemon(address) || ownPorts.contains(address);
  }

  private static boolean namesDaemon(DaemonAddress address) {
    return address.sharedPortId().isPresent() || !address.brokers().isEmpty();
  }

  private Optional<DaemonAddress> askPort(
      DaemonAddress address, @Nullable ClaimId id, Deadline deadline) {
    List<ClassAd> slots = query(isAt(address), id).ask(connector, address, null, deadline);
    slots.removeIf(slot -> Located.addressOf(slot).port() != address.port());
    Optional<DaemonAddress> found = best(slots, id);
    if (found.isEmpty() || namesDaemon(found.get())) {
      return found;
    }
    if (ownPorts.size() < MOST_REMEMBERED) {
      ownPorts.add(address);
    }
    return Optional.of(address);
  }

  private Optional<DaemonAddress> askElsewhere(ClaimId id, Deadline deadline) {
    Collectors pool = locator.collectors(Optional.empty());
    Optional<DaemonAddress> found = Optional.empty();
    try {
      found = pool.isEmpty() ? found : startdIn(pool, id, deadline);
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED) {
        throw e;
      }
      LOG.debug(e::getMessage);
    }
    String wanted = hostAndPort(id.address());
    return found.or(() -> locator.addressFile().filter(local -> hostAndPort(local).equals(wanted)));
  }

  /** A daemon that turns down a query may yet take the command, or say better why it will not. */
  private static DaemonAddress orAsGiven(DaemonAddress address, CodException failure) {
    return switch (failure.reason()) {
      case UNREACHABLE, TIMEOUT, CANCELLED -> throw failure.withStartd(address.toString());
      default -> address;
    };
  }

  /** Several startds may share a port. A claim's birthdate is when its own started. */
  private static Optional<DaemonAddress> best(List<ClassAd> slots, @Nullable ClaimId id) {
    ClassAd best = null;
    for (ClassAd slot : slots) {
      if (best == null || (id != null && distance(slot, id) < distance(best, id))) {
        best = slot;
      }
    }
    return Optional.ofNullable(best).map(Located::addressOf);
  }

  private static long distance(ClassAd slot, ClaimId id) {
    long birthdate = id.birthdate().getEpochSecond();
    Optional<String> sock = id.address().sharedPortId();
    if (sock.isPresent() && sock.equals(Located.addressOf(slot).sharedPortId())) {
      return -2;
    }
    if (slot.string(idAttribute(id)).orElse("").contains(">#" + birthdate + "#")) {
      return -1;
    }
    return Math.abs(slot.integer("DaemonStartTime").orElse(0) - birthdate);
  }

  private static SlotQuery query(String constraint, @Nullable ClaimId id) {
    return SlotQuery.of(
        Expr.parse(constraint), "MyAddress DaemonStartTime " + (id == null ? "" : idAttribute(id)));
  }

  private static String isAt(DaemonAddress address) {
    String start = "<" + hostAndPort(address);
    return starts("MyAddress", start + "?")
        + " || TARGET.MyAddress == "
        + literal(start + ">")
        + " || TARGET.Machine == "
        + literal(address.host());
  }

  private static String idAttribute(ClaimId id) {
    return "COD" + id.sequence() + "_ClaimId";
  }

  private static String hostAndPort(DaemonAddress address) {
    String host = address.host();
    return (host.indexOf(':') < 0 ? host : "[" + host + "]") + ":" + address.port();
  }
}
