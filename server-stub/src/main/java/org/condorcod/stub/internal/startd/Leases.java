package org.condorcod.stub.internal.startd;

import java.time.InstantSource;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The claims that have a lease, soonest end first. Guarded by the startd's lock. */
final class Leases {
  private final InstantSource clock;
  private final NavigableSet<Claim> byEnd =
      new TreeSet<>(
          Comparator.comparing((Claim claim) -> Objects.requireNonNull(claim.leaseEnd))
              .thenComparingLong(claim -> claim.sequence));

  Leases(InstantSource clock) {
    this.clock = clock;
  }

  void renew(Claim claim) {
    cancel(claim);
    if (claim.leaseSeconds >= 0) {
      claim.leaseEnd = clock.instant().plusSeconds(Math.min(claim.leaseSeconds, Integer.MAX_VALUE));
      byEnd.add(claim);
    }
  }

  void cancel(Claim claim) {
    if (claim.leaseEnd != null) {
      byEnd.remove(claim);
      claim.leaseEnd = null;
    }
  }

  /** Takes out one claim whose lease has ended, if there is any. */
  @Nullable Claim pollExpired() {
    Claim first = byEnd.isEmpty() ? null : byEnd.first();
    if (first == null || clock.instant().isBefore(Objects.requireNonNull(first.leaseEnd))) {
      return null;
    }
    cancel(first);
    return first;
  }
}
