package org.condorcod;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.locate.Locator;
import org.condorcod.internal.locate.PortSearch;
import org.condorcod.internal.security.Connector;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * What the calls of one client share.
 *
 * @param granted the claims that this client was granted lately, by public id
 * @param obedience whether a startd controls its jobs, for those that were probed
 */
record Context(
    Config config,
    Connector connector,
    Locator locator,
    PortSearch ports,
    LeaseKeeper leases,
    Recent<Boolean> granted,
    Recent<Boolean> obedience,
    Duration timeout,
    Duration grace,
    boolean signalJobs) {

  static Context of(
      Config config, Connector connector, Duration timeout, Duration grace, boolean signalJobs) {
    Locator locator = new Locator(config, connector);
    return new Context(
        config,
        connector,
        locator,
        new PortSearch(locator, connector),
        new LeaseKeeper(new LeaseTimers()),
        new Recent<>(),
        new Recent<>(),
        timeout,
        grace,
        signalJobs);
  }

  Context withTimeout(Duration other) {
    return new Context(
        config, connector, locator, ports, leases, granted, obedience, other, grace, signalJobs);
  }

  Deadline deadline() {
    return Deadline.after(timeout);
  }

  /** The time between TERM and KILL, which must leave time to see the KILL work. */
  Duration graceWithin(Deadline deadline) {
    return deadline.half().atMost(grace).remaining();
  }

  Startd startd(DaemonAddress address) {
    return new Startd(connector, address, null);
  }

  /** A COD claim whose startd and whole id are known. */
  Claim claimAt(DaemonAddress startd, ClaimId id) {
    return new Claim(this, ClaimFinder.at(this, startd, id), null);
  }

  /** The startds of one machine that a target other than a pool stands for. At least one. */
  List<Located> locate(Target target, @Nullable ClaimId id, Deadline deadline) {
    String text = target.text();
    if (target.kind() == Target.Kind.LOCAL) {
      return locator.local(target.collectors(), deadline);
    }
    if (target.kind() == Target.Kind.NAME && text.indexOf(':') < 0) {
      return locator.named(text, target.collectors(), deadline);
    }
    List<Located> located = new ArrayList<>();
    for (DaemonAddress startd : ports.startdsAt(DaemonAddress.parse(text), id, deadline)) {
      located.add(Located.at(startd));
    }
    return located;
  }

  void close() {
    leases.close();
    connector.close();
  }
}
