package org.condorcod.internal.locate;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * Finds this machine's startd, and startds by name. A {@code pool} argument lists collectors to ask
 * instead of the configured ones.
 */
public final class Locator {
  private static final Log LOG = Log.of(Locator.class);

  private final Config config;
  private final Connector connector;

  /** Read once, so that its warnings come once. */
  private @Nullable List<DaemonAddress> configured;

  /** Opens no connection yet. */
  public Locator(Config config, Connector connector) {
    this.config = config;
    this.connector = connector;
  }

  /** The pool's collectors. */
  public Collectors collectors(Optional<String> pool) {
    return new Collectors(
        connector,
        pool.isPresent() ? CollectorList.parse(pool.get(), defaultPort()) : configuredCollectors());
  }

  private synchronized List<DaemonAddress> configuredCollectors() {
    if (config.get("COLLECTOR_HOST").orElse("").endsWith(":0")) {
      return List.of(personalCollector());
    }
    if (configured == null) {
      configured = CollectorList.configured(config, defaultPort());
    }
    return configured;
  }

  private long defaultPort() {
    return config.integer("COLLECTOR_PORT", 9618);
  }

  /** A personal pool's collector takes any free port, and writes down which. */
  private DaemonAddress personalCollector() {
    Optional<DaemonAddress> written = addressFile("COLLECTOR_ADDRESS_FILE");
    if (written.isEmpty()) {
      throw new CodException(
          Reason.DAEMON_NOT_FOUND,
          "COLLECTOR_HOST has port 0, but no collector has written COLLECTOR_ADDRESS_FILE. Start"
              + " the personal pool with condor_master, or name another pool.");
    }
    return written.get();
  }

  /** This machine's startds: by the address file, unless another pool is named. */
  public List<Located> local(Optional<String> pool, Deadline deadline) {
    Optional<DaemonAddress> written = pool.isEmpty() ? addressFile() : Optional.empty();
    if (written.isPresent()) {
      return List.of(Located.at(written.get()));
    }
    if (collectors(pool).isEmpty()) {
      throw new CodException(
          Reason.DAEMON_NOT_FOUND,
          "Can't find address of local startd: it has written no address file, and no pool is"
              + " configured. Name a startd or a pool, or set COLLECTOR_HOST.");
    }
    return named(config.get("STARTD_HOST").orElseGet(this::localHost), pool, deadline);
  }

  /** The startds of that name: at least one, and all on one machine. */
  public List<Located> named(String text, Optional<String> pool, Deadline deadline) {
    StartdName name = new StartdName(text);
    Optional<DaemonAddress> local =
        pool.isEmpty() && isLocal(name.host()) ? addressFile() : Optional.empty();
    if (local.isPresent() && name.isHostAlone()) {
      return List.of(Located.at(local.get()));
    }
    List<Located> found = local.isPresent() ? askLocal(name, local.get(), deadline) : List.of();
    if (found.isEmpty() && (local.isEmpty() || !collectors(pool).isEmpty())) {
      found = name.choose(collectors(pool).ask(name.query(true), deadline));
    }
    if (found.isEmpty()) {
      throw new CodException(
          Reason.DAEMON_NOT_FOUND,
          "Can't find address for startd "
              + text
              + "\nThe pool advertises no such slot or machine. `condor_status` lists the names.");
    }
    return found;
  }

  /** Whether that is this machine's name, with or without its domain. */
  public boolean isLocal(String host) {
    String full = localHost();
    return host.equalsIgnoreCase("localhost")
        || host.equalsIgnoreCase(full)
        || full.regionMatches(true, 0, host + ".", 0, host.length() + 1);
  }

  /** The address that the local startd wrote when it started, if there is one. */
  Optional<DaemonAddress> addressFile() {
    return addressFile("STARTD_ADDRESS_FILE");
  }

  private Optional<DaemonAddress> addressFile(String name) {
    Optional<String> setting = config.get(name);
    try {
      if (setting.isEmpty() || !Files.exists(Path.of(setting.get()))) {
        return Optional.empty();
      }
      String text = TextFile.read(Path.of(setting.get()), Limits.AD_BYTES);
      return Optional.of(DaemonAddress.parse(text.substring(0, text.indexOf('>') + 1).strip()));
    } catch (CodException | InvalidPathException e) {
      LOG.warn("Skipping the address file " + setting.orElse("") + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  /** The local startd knows its slots better than the collector, which may lag or be down. */
  private List<Located> askLocal(StartdName name, DaemonAddress startd, Deadline deadline) {
    try {
      Deadline half = deadline.half();
      // The pool may know another startd on this machine that has exactly this name.
      boolean bySlotNumber = !name.namesSlotAndStartd() || collectors(Optional.empty()).isEmpty();
      return name.choose(name.query(bySlotNumber).ask(connector, startd, null, half));
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED || e.reason() == Reason.OUTCOME_UNKNOWN) {
        throw e;
      }
      LOG.debug(e::getMessage);
      return List.of();
    }
  }

  private String localHost() {
    return config.get("FULL_HOSTNAME").orElse("localhost");
  }
}
