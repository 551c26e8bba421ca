package org.condorcod.internal.pool;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.condorcod.ClaimState;
import org.condorcod.internal.startd.ClaimStatus;
import org.condorcod.internal.startd.TargetSpec;

/**
 * Which claims to list.
 *
 * @param states the empty set means any state
 */
public record QuerySpec(
    TargetSpec target,
    boolean mine,
    boolean direct,
    Set<ClaimState> states,
    Duration minimumAge,
    Optional<String> owner) {

  public static QuerySpec on(TargetSpec target) {
    return new QuerySpec(target, false, false, Set.of(), Duration.ZERO, Optional.empty());
  }

  /** Whether the claim passes the filters. The one for {@code mine} needs the startd. */
  boolean admits(ClaimStatus claim) {
    return (states.isEmpty() || states.contains(claim.state()))
        && claim.age().compareTo(minimumAge) >= 0
        && owner.orElse(claim.owner()).equals(claim.owner());
  }
}
