package org.condorcod.internal.doctor;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.condorcod.Finding;
import org.condorcod.Target;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Parallel;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.startd.StartdDirectory;

/** Examines each startd of a pool, in parallel. */
public record PoolDoctor(StartdDirectory startds, Function<Target, List<Finding>> examine) {
  /** The findings for each machine, in the order of their names. */
  public Map<String, List<Finding>> examineAll(Target pool, Deadline deadline) {
    if (!pool.isPool()) {
      throw new CodException(
          Reason.INVALID_ARGUMENT, "Checking every machine needs a pool, not " + pool + ".");
    }
    Map<String, List<Finding>> findings = new ConcurrentSkipListMap<>();
    Parallel.forEach(
        List.copyOf(machines(pool, deadline).entrySet()),
        Parallel.THREADS,
        Duration.ZERO,
        machine ->
            findings.put(machine.getKey(), examine.apply(Target.address(machine.getValue()))));
    return Collections.unmodifiableMap(findings);
  }

  /** A startd's name is that of its slots after the first "@", so two on one host differ. */
  private Map<String, DaemonAddress> machines(Target pool, Deadline deadline) {
    Map<String, DaemonAddress> machines = new HashMap<>();
    startds.collectors(pool).stream(
        SlotQuery.of(Expr.of(true), "Name MyAddress"),
        deadline,
        slot ->
            machines.put(
                slot.string("Name").orElse("").replaceFirst("^slot[^@]*@", ""),
                Located.addressOf(slot)));
    if (machines.isEmpty()) {
      throw new CodException(Reason.DAEMON_NOT_FOUND, "No startd is listed in " + pool + ".");
    }
    return machines;
  }
}
