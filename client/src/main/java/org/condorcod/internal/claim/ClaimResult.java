package org.condorcod.internal.claim;

import java.util.Optional;
import java.util.OptionalInt;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;

/** What happened to one claim, in a call that works on many. */
public record ClaimResult(
    ClaimId id, Optional<String> slot, OptionalInt exitStatus, Optional<CodException> failure) {

  public static ClaimResult of(ClaimId id) {
    return new ClaimResult(id, Optional.empty(), OptionalInt.empty(), Optional.empty());
  }

  public ClaimResult onSlot(String name) {
    return new ClaimResult(id, Optional.of(name), exitStatus, failure);
  }

  public ClaimResult withExitStatus(int status) {
    return new ClaimResult(id, slot, OptionalInt.of(status), failure);
  }

  public ClaimResult withFailure(CodException cause) {
    return new ClaimResult(id, slot, exitStatus, Optional.of(cause));
  }
}
