package org.condorcod;

import java.time.Duration;
import java.util.Set;

/** Which COD claims to list or release. Immutable: each method returns a changed copy. */
public final class ClaimQuery {
  private final Target target;
  private final boolean mine;
  private final boolean direct;
  private final Set<ClaimState> states;
  private final Duration minimumAge;

  private ClaimQuery(
      Target target, boolean mine, boolean direct, Set<ClaimState> states, Duration minimumAge) {
    this.target = target;
    this.mine = mine;
    this.direct = direct;
    this.states = states;
    this.minimumAge = minimumAge;
  }

  /** Everybody's claims on the target. */
  public static ClaimQuery on(Target target) {
    return new ClaimQuery(target, false, false, Set.of(), Duration.ZERO);
  }

  /** Only the claims of the user that each startd takes us for. */
  public ClaimQuery mine() {
    return new ClaimQuery(target, true, direct, states, minimumAge);
  }

  /**
   * Asks each startd itself, however large the pool. Otherwise the claims of a large pool come from
   * its collector, which lags by some seconds.
   */
  public ClaimQuery direct() {
    return new ClaimQuery(target, mine, true, states, minimumAge);
  }

  /** Only claims in one of these states. The empty set means any. */
  public ClaimQuery inStates(Set<ClaimState> wanted) {
    return new ClaimQuery(target, mine, direct, Set.copyOf(wanted), minimumAge);
  }

  /** Only claims whose {@link ClaimInfo#age()} is at least this. */
  public ClaimQuery olderThan(Duration age) {
    return new ClaimQuery(target, mine, direct, states, age);
  }

  Target target() {
    return target;
  }

  boolean onlyMine() {
    return mine;
  }

  boolean isDirect() {
    return direct;
  }

  boolean admits(ClaimInfo claim) {
    return (states.isEmpty() || states.contains(claim.state()))
        && claim.age().compareTo(minimumAge) >= 0;
  }
}
