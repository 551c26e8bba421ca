package org.condorcod.internal.startd;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.Target;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.locate.Collectors;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.locate.Locator;
import org.condorcod.internal.locate.PortSearch;
import org.jspecify.annotations.Nullable;

/** Finds the startds that a target or a claim id stands for, and gives a client for each. */
public final class StartdDirectory {
  /** A long-lived client sees a change of the configuration after this time. */
  private static final Duration SETTING_LIFE = Duration.ofMinutes(1);

  private record Setting(Optional<String> value, Deadline life) {}

  private final BoundedCache<Setting> settings = new BoundedCache<>();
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

  /** The settings of the startd that made this claim, on a slot with this ad. */
  public StartdSettings settings(
      StartdClient startd, ClaimId claim, ClassAd slot, Deadline deadline) {
    return new StartdSettings(
        CondorVersion.of(slot),
        name -> {
          Object key = List.of(startd.address(), claim.birthdate(), name);
          Setting known = settings.get(key);
          if (known == null || known.life().expired()) {
            known = new Setting(startd.setting(name, deadline), Deadline.after(SETTING_LIFE));
            settings.put(key, known);
          }
          return known.value();
        });
  }

  public Collectors collectors(Target target) {
    return locator.collectors(target.collectors());
  }

  /** Whether that is this machine's name. */
  public boolean isLocal(String host) {
    return locator.isLocal(host);
  }

  /** Decides whether the nearest target is this machine or the pool. Others stay as they are. */
  public Target resolve(Target target, Deadline deadline) {
    if (!target.isNearest()) {
      return target;
    }
    Target resolved;
    try {
      locator.local(target.collectors(), deadline);
      resolved = Target.local();
    } catch (CodException e) {
      if (e.reason() != Reason.DAEMON_NOT_FOUND || collectors(target).isEmpty()) {
        throw e;
      }
      resolved = Target.pool();
    }
    return target.collectors().map(resolved::inPool).orElse(resolved);
  }

  /** The startds of a resolved target that is not a pool: at least one, all on one machine. */
  public List<Located> locate(Target target, @Nullable ClaimId id, Deadline deadline) {
    Optional<String> name = target.startdName();
    if (name.isPresent() && name.get().indexOf(':') < 0) {
      return locator.named(name.get(), target.collectors(), deadline);
    }
    Optional<DaemonAddress> address = name.map(DaemonAddress::parse).or(target::startdAddress);
    if (address.isEmpty()) {
      return locator.local(target.collectors(), deadline);
    }

    List<Located> located = new ArrayList<>();
    for (DaemonAddress startd : ports.startdsAt(address.get(), id, deadline)) {
      located.add(Located.at(startd));
    }
    return located;
  }

  /** The startds that may hold the claim: within the target, or else at the id's own address. */
  List<DaemonAddress> candidatesFor(ClaimId id, @Nullable Target target, Deadline deadline) {
    if (target == null) {
      return ports.startdsOf(id, deadline);
    }
    Target where = resolve(target, deadline);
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
