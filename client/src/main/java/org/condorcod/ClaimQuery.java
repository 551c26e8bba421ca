package org.condorcod;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.UserNames;
import org.jspecify.annotations.Nullable;

/** Which COD claims to list or release. Immutable: each method returns a changed copy. */
public final class ClaimQuery {
  private final Target target;
  private final boolean mine;
  private final boolean direct;
  private final Set<ClaimState> states;
  private final Duration minimumAge;
  private final Optional<String> owner;

  private ClaimQuery(
      Target target,
      boolean mine,
      boolean direct,
      Set<ClaimState> states,
      Duration minimumAge,
      Optional<String> owner) {
    this.target = target;
    this.mine = mine;
    this.direct = direct;
    this.states = states;
    this.minimumAge = minimumAge;
    this.owner = owner;
  }

  /** Everybody's claims on the target. */
  public static ClaimQuery on(Target target) {
    return new ClaimQuery(target, false, false, Set.of(), Duration.ZERO, Optional.empty());
  }

  /** Only the claims of the user that each startd authenticates us as. */
  public ClaimQuery mine() {
    return new ClaimQuery(target, true, direct, states, minimumAge, owner);
  }

  /** Only the claims of this user. Startds do not always show the domain, so it is ignored. */
  public ClaimQuery ownedBy(String user) {
    String name = UserNames.withoutDomain(user.strip());
    if (name.isEmpty()) {
      throw new CodException(Reason.INVALID_ARGUMENT, "The owner's name is empty.");
    }
    return new ClaimQuery(target, mine, direct, states, minimumAge, Optional.of(name));
  }

  /**
   * Asks each startd itself, however large the pool. Otherwise the claims of a large pool come from
   * its collector, which lags by some seconds.
   */
  public ClaimQuery direct() {
    return new ClaimQuery(target, mine, true, states, minimumAge, owner);
  }

  /** Only claims in one of these states. The empty set means any. */
  public ClaimQuery inStates(Set<ClaimState> wanted) {
    return new ClaimQuery(target, mine, direct, Set.copyOf(wanted), minimumAge, owner);
  }

  /** Only claims whose {@link ClaimInfo#age()} is at least this. */
  public ClaimQuery olderThan(Duration age) {
    return new ClaimQuery(target, mine, direct, states, age, owner);
  }

  /** Where the claims are looked for. */
  public Target target() {
    return target;
  }

  /** Whether {@link #mine()} applies. */
  public boolean isMine() {
    return mine;
  }

  /** The user that was given to {@link #ownedBy}, without a domain. */
  public Optional<String> owner() {
    return owner;
  }

  /** Whether {@link #direct()} applies. */
  public boolean isDirect() {
    return direct;
  }

  /** The states that were given to {@link #inStates}. The empty set means any. */
  public Set<ClaimState> states() {
    return states;
  }

  /** The age that was given to {@link #olderThan}, or zero. */
  public Duration minimumAge() {
    return minimumAge;
  }

  private List<Object> parts() {
    return List.of(target, mine, direct, states, minimumAge, owner);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClaimQuery query && parts().equals(query.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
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
