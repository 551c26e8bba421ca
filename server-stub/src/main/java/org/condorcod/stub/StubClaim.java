package org.condorcod.stub;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.condorcod.ClaimState;
import org.condorcod.id.ClaimId;

/**
 * A claim as the stub saw it at one moment. {@code toString()} shows no key.
 *
 * @param id the whole id
 * @param slot the slot's name, such as {@code slot1@localhost}
 * @param owner who requested it, without the domain
 * @param state what the startd believes, which is not the truth if it has lost the job
 * @param leaseEnd when it expires by the stub's clock, if it has a lease
 * @param processes the job's first process and its descendants
 */
public record StubClaim(
    ClaimId id,
    String slot,
    String owner,
    ClaimState state,
    Optional<Instant> leaseEnd,
    List<ProcessHandle> processes) {
  /** Copies the list. */
  public StubClaim {
    processes = List.copyOf(processes);
  }
}
