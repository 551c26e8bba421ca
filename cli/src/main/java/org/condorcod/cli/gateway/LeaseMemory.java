package org.condorcod.cli.gateway;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.condorcod.id.ClaimId;

/**
 * The leases of the claims that this server requested. Startds do not publish leases, and a job can
 * be ended with its lease only if the activation knows the length.
 */
final class LeaseMemory {
  static final int MAX_CLAIMS = 20_000;

  /** In order of last use, so that the claim that was unused for longest is forgotten first. */
  private final Map<String, Duration> leases = new LinkedHashMap<>(16, 0.75f, true);

  synchronized void remember(ClaimId id, Duration lease) {
    leases.put(key(id), lease);
    if (leases.size() > MAX_CLAIMS) {
      leases.remove(leases.keySet().iterator().next());
    }
  }

  synchronized Optional<Duration> of(ClaimId id) {
    return Optional.ofNullable(leases.get(key(id)));
  }

  synchronized void forget(ClaimId id) {
    leases.remove(key(id));
  }

  /** The same for the whole id and its public form. */
  private static String key(ClaimId id) {
    return id.toString();
  }
}
