package org.condorcod.internal.locate;

import static org.condorcod.internal.locate.StartdName.literal;
import static org.condorcod.internal.locate.StartdName.starts;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * Completes an address that lacks {@code sock=} or a CCB contact, as old ids do. Such a port is
 * either the startd's own, or a shared port whose default daemon is a collector. Both answer a
 * query for slots, and the slots' ads hold the full address. Several startds may share one port.
 */
public final class PortSearch {
  private static final Log LOG = Log.of(PortSearch.class);

  private final Locator locator;
  private final Connector connector;
  private final BoundedCache<Boolean> ownPorts = new BoundedCache<>(4096);

  /** Opens no connection yet. */
  public PortSearch(Locator locator, Connector connector) {
    this.locator = locator;
    this.connector = connector;
  }

  /** The startds at this address; at least one. It connects only to that address. */
  public List<DaemonAddress> startdsAt(
      DaemonAddress address, @Nullable ClaimId id, Deadline deadline) {
    try {
      List<DaemonAddress> found = isComplete(address) ? List.of() : askPort(address, id, deadline);
      return found.isEmpty() ? List.of(address) : found;
    } catch (CodException e) {
      return asGiven(address, e);
    }
  }

  /** The startds that may have this claim; at least one. */
  public List<DaemonAddress> startdsOf(ClaimId id, Deadline deadline) {
    if (isComplete(id.address())) {
      return List.of(id.address());
    }
    List<DaemonAddress> found = search(id.address(), id, deadline);
    return found.isEmpty() ? List.of(id.address()) : found;
  }

  /** The startds now on this id's port, if the daemon that its {@code sock=} names is gone. */
  public List<DaemonAddress> successorsOf(ClaimId id, Deadline deadline) {
    List<DaemonAddress> found =
        search(DaemonAddress.parse(hostAndPort(id.address())), id, deadline);
    return found.stream().anyMatch(startd -> hasSockOf(id, startd)) ? List.of() : found;
  }

  /** The pool's startds that advertise this claim, or are at the id's host and port. */
  public List<DaemonAddress> startdsIn(Collectors pool, ClaimId id, Deadline deadline) {
    String advertises =
        starts(
            "COD" + id.sequence() + "_ClaimId",
            id.address() + "#" + id.birthdate().getEpochSecond() + "#");
    List<ClassAd> slots = pool.ask(query(isAt(id.address()) + " || " + advertises), deadline);
    return ranked(slots, id.address(), id);
  }

  /** Asks the port itself; then the configured pool, and the local address file. */
  private List<DaemonAddress> search(DaemonAddress port, ClaimId id, Deadline deadline) {
    boolean hasPool = !locator.collectors(Optional.empty()).isEmpty();
    Deadline turn = hasPool ? deadline.half() : deadline;
    List<DaemonAddress> found;
    try {
      found = askPort(port, id, turn);
    } catch (CodException e) {
      found = askElsewhere(id, deadline);
      return found.isEmpty() && isFatal(e) ? asGiven(port, e) : found;
    }
    return found.isEmpty() ? askElsewhere(id, deadline) : found;
  }

  private boolean isComplete(DaemonAddress address) {
    return namesDaemon(address) || ownPorts.get(address) != null;
  }

  private static boolean namesDaemon(DaemonAddress address) {
    return address.sharedPortId().isPresent() || !address.brokers().isEmpty();
  }

  private List<DaemonAddress> askPort(
      DaemonAddress address, @Nullable ClaimId id, Deadline deadline) {
    List<ClassAd> slots = query(isAt(address)).ask(connector, address, null, deadline);
    List<DaemonAddress> found = ranked(slots, address, id);
    if (found.isEmpty() || namesDaemon(found.get(0))) {
      return found;
    }
    ownPorts.put(address, true);
    return List.of(address);
  }

  private List<DaemonAddress> askElsewhere(ClaimId id, Deadline deadline) {
    Collectors pool = locator.collectors(Optional.empty());
    try {
      List<DaemonAddress> found = pool.isEmpty() ? List.of() : startdsIn(pool, id, deadline);
      if (!found.isEmpty()) {
        return found;
      }
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED) {
        throw e;
      }
      LOG.debug(e::getMessage);
    }
    String wanted = hostAndPort(id.address());
    return locator.addressFile().filter(local -> hostAndPort(local).equals(wanted)).stream()
        .toList();
  }

  private static List<DaemonAddress> asGiven(DaemonAddress address, CodException failure) {
    if (isFatal(failure)) {
      throw failure.withStartd(address.toString());
    }
    return List.of(address);
  }

  /** A daemon that refuses a query may still accept the command, or give a better reason. */
  private static boolean isFatal(CodException failure) {
    return Set.of(Reason.UNREACHABLE, Reason.TIMEOUT, Reason.CANCELLED).contains(failure.reason());
  }

  /** The slots' startds on that port, the likeliest first. An id's {@code sock=} selects one. */
  private static List<DaemonAddress> ranked(
      List<ClassAd> slots, DaemonAddress port, @Nullable ClaimId id) {
    List<DaemonAddress> startds =
        slots.stream()
            .sorted(Comparator.comparingLong(slot -> id == null ? 0 : distance(slot, id)))
            .map(Located::addressOf)
            .filter(startd -> startd.port() == port.port())
            .distinct()
            .toList();
    return startds.stream()
        .filter(startd -> id != null && hasSockOf(id, startd))
        .findFirst()
        .map(List::of)
        .orElse(startds);
  }

  private static boolean hasSockOf(ClaimId id, DaemonAddress startd) {
    return startd.sharedPortId().isPresent()
        && startd.sharedPortId().equals(id.address().sharedPortId());
  }

  /** A claim's birthdate is when its startd started. */
  private static long distance(ClassAd slot, ClaimId id) {
    return Math.abs(slot.integer("DaemonStartTime").orElse(0) - id.birthdate().getEpochSecond());
  }

  private static SlotQuery query(String constraint) {
    return SlotQuery.of(Expr.parse(constraint), "MyAddress DaemonStartTime");
  }

  private static String isAt(DaemonAddress address) {
    String start = "<" + hostAndPort(address);
    return starts("MyAddress", start + "?")
        + " || MyAddress == "
        + literal(start + ">")
        + " || Machine == "
        + literal(address.host());
  }

  private static String hostAndPort(DaemonAddress address) {
    String host = address.host();
    return (host.indexOf(':') < 0 ? host : "[" + host + "]") + ":" + address.port();
  }
}
