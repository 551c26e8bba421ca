package org.condorcod.internal.startd;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.locate.Collectors;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.locate.Locator;
import org.condorcod.internal.locate.PortSearch;
import org.condorcod.internal.security.Connector;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/** Finds the startds that a target or a claim id stands for, and gives a client for each. */
public final class StartdDirectory {
  private final Connector connector;
  private final Locator locator;
  private final PortSearch ports;

  public StartdDirectory(Config config, Connector connector) {
    this.connector = connector;
    this.locator = new Locator(config, connector);
    this.ports = new PortSearch(locator, connector);
  }

  /** A client that authenticates with our own credentials. */
  public StartdClient client(DaemonAddress startd) {
    return new StartdClient(connector, startd, null);
  }

  /** A client that authenticates by the id's session, if the id has one. */
  StartdClient client(DaemonAddress startd, ClaimId id) {
    return new StartdClient(connector, startd, id.session().isPresent() ? id : null);
  }

  public Collectors collectors(TargetSpec target) {
    return locator.collectors(target.collectors());
  }

  /** Whether that is this machine's name. */
  public boolean isLocal(String host) {
    return locator.isLocal(host);
  }

  /** Decides whether the nearest target is this machine or the pool. Others stay as they are. */
  public TargetSpec resolve(TargetSpec target, Deadline deadline) {
    if (target.kind() != TargetSpec.Kind.NEAREST) {
      return target;
    }
    try {
      locator.local(target.collectors(), deadline);
      return new TargetSpec(TargetSpec.Kind.LOCAL, "", target.collectors());
    } catch (CodException e) {
      if (e.reason() != Reason.DAEMON_NOT_FOUND || collectors(target).isEmpty()) {
        throw e;
      }
      return new TargetSpec(TargetSpec.Kind.POOL, "", target.collectors());
    }
  }

  /** The startds of a resolved target that is not a pool: at least one, all on one machine. */
  public List<Located> locate(TargetSpec target, @Nullable ClaimId id, Deadline deadline) {
    String text = target.text();
    if (target.kind() == TargetSpec.Kind.LOCAL) {
      return locator.local(target.collectors(), deadline);
    }
    if (target.kind() == TargetSpec.Kind.NAME && text.indexOf(':') < 0) {
      return locator.named(text, target.collectors(), deadline);
    }
    List<Located> located = new ArrayList<>();
    for (DaemonAddress startd : ports.startdsAt(DaemonAddress.parse(text), id, deadline)) {
      located.add(Located.at(startd));
    }
    return located;
  }

  /** The startds that may hold the claim: within the target, or else at the id's own address. */
  List<DaemonAddress> candidatesFor(ClaimId id, @Nullable TargetSpec target, Deadline deadline) {
    if (target == null) {
      return ports.startdsOf(id, deadline);
    }
    TargetSpec where = resolve(target, deadline);
    if (!where.isPool()) {
      return locate(where, id, deadline).stream().map(Located::address).toList();
    }
    List<DaemonAddress> startds = ports.startdsIn(collectors(where), id, deadline);
    if (startds.isEmpty()) {
      throw new CodException(
          Reason.DAEMON_NOT_FOUND,
          "No startd of "
              + where
              + " is at the address of claim "
              + id
              + ". It has shut down, or belongs to another pool.");
    }
    return startds;
  }

  /** The startds that have replaced the one in the id. */
  List<DaemonAddress> successorsOf(ClaimId id, Deadline deadline) {
    return ports.successorsOf(id, deadline);
  }
}
