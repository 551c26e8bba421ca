package org.condorcod;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.pool.QuerySpec;
import org.condorcod.internal.startd.UserNames;
import org.jspecify.annotations.Nullable;

/** Which COD claims to list or release. Immutable: each method returns a changed copy. */
public final class ClaimQuery {
  private final QuerySpec spec;

  private ClaimQuery(QuerySpec spec) {
    this.spec = spec;
  }

  /** Everybody's claims on the target. */
  public static ClaimQuery on(Target target) {
    return new ClaimQuery(QuerySpec.on(target.spec()));
  }

  /** Only the claims of the user that each startd authenticates us as. */
  public ClaimQuery mine() {
    return copy(true, isDirect(), states(), minimumAge(), owner());
  }

  /** Only the claims of this user. Startds do not always show the domain, so it is ignored. */
  public ClaimQuery ownedBy(String user) {
    String name = UserNames.withoutDomain(user.strip());
    if (name.isEmpty()) {
      throw new CodException(Reason.INVALID_ARGUMENT, "The owner's name is empty.");
    }
    return copy(isMine(), isDirect(), states(), minimumAge(), Optional.of(name));
  }

  /**
   * Asks each startd itself, however large the pool. Otherwise the claims of a large pool come from
   * its collector, which lags by some seconds.
   */
  public ClaimQuery direct() {
    return copy(isMine(), true, states(), minimumAge(), owner());
  }

  /** Only claims in one of these states. The empty set means any. */
  public ClaimQuery inStates(Set<ClaimState> wanted) {
    return copy(isMine(), isDirect(), Set.copyOf(wanted), minimumAge(), owner());
  }

  /** Only claims whose {@link ClaimInfo#age()} is at least this. */
  public ClaimQuery olderThan(Duration age) {
    return copy(isMine(), isDirect(), states(), age, owner());
  }

  /** Where the claims are looked for. */
  public Target target() {
    return new Target(spec.target());
  }

  /** Whether {@link #mine()} applies. */
  public boolean isMine() {
    return spec.mine();
  }

  /** The user that was given to {@link #ownedBy}, without a domain. */
  public Optional<String> owner() {
    return spec.owner();
  }

  /** Whether {@link #direct()} applies. */
  public boolean isDirect() {
    return spec.direct();
  }

  /** The states that were given to {@link #inStates}. The empty set means any. */
  public Set<ClaimState> states() {
    return spec.states();
  }

  /** The age that was given to {@link #olderThan}, or zero. */
  public Duration minimumAge() {
    return spec.minimumAge();
  }

  QuerySpec spec() {
    return spec;
  }

  private ClaimQuery copy(
      boolean mine, boolean direct, Set<ClaimState> states, Duration age, Optional<String> owner) {
    return new ClaimQuery(new QuerySpec(spec.target(), mine, direct, states, age, owner));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClaimQuery query && spec.equals(query.spec);
  }

  @Override
  public int hashCode() {
    return spec.hashCode();
  }

  @Override
  public String toString() {
    return "ClaimQuery["
        + target()
        + (isMine() ? ", mine" : "")
        + owner().map(", owned by "::concat).orElse("")
        + (isDirect() ? ", direct" : "")
        + (states().isEmpty() ? "" : ", in " + new TreeSet<>(states()))
        + (minimumAge().isZero() ? "" : ", older than " + minimumAge().toSeconds() + " s")
        + "]";
  }
}
