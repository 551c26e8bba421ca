package org.condorcod;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one claim, in a call that runs a program or works on many claims. Immutable. Two
 * outcomes with failures are equal only if they hold the same exception object.
 */
public final class Outcome {
  private final ClaimId id;
  private final Optional<String> slot;
  private final OptionalInt exitStatus;
  private final Optional<CodException> failure;

  private Outcome(
      ClaimId id, Optional<String> slot, OptionalInt exitStatus, Optional<CodException> failure) {
    this.id = id;
    this.slot = slot;
    this.exitStatus = exitStatus;
    this.failure = failure;
  }

  /** A success with no exit status. */
  public static Outcome of(ClaimId id) {
    return new Outcome(id, Optional.empty(), OptionalInt.empty(), Optional.empty());
  }

  /** A copy with this slot. */
  public Outcome withSlot(String name) {
    return new Outcome(id, Optional.of(name), exitStatus, failure);
  }

  /** A copy with this exit status. */
  public Outcome withExitStatus(int status) {
    return new Outcome(id, slot, OptionalInt.of(status), failure);
  }

  /** A copy with this failure. */
  public Outcome withFailure(CodException failure) {
    return new Outcome(id, slot, exitStatus, Optional.of(failure));
  }

  /** The claim's id. */
  public ClaimId id() {
    return id;
  }

  /** The Name of the slot on which the program ran. Empty for calls that run no program. */
  public Optional<String> slot() {
    return slot;
  }

  /**
   * The status of the program that ran on the claim, as a shell gives it: 128 + n after signal n.
   * Empty if none ran, or if there was no way to learn it.
   */
  public OptionalInt exitStatus() {
    return exitStatus;
  }

  /** What went wrong, if anything. A claim that is still held is in its {@code claimsLeft()}. */
  public Optional<CodException> failure() {
    return failure;
  }

  /**
   * Throws the {@link #failure()} if there is one, and otherwise returns this outcome. An exit
   * status other than 0 is no failure.
   */
  public Outcome orThrow() {
    if (failure.isPresent()) {
      throw failure.get();
    }
    return this;
  }

  private List<Object> parts() {
    return List.of(id, slot, exitStatus, failure);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Outcome outcome && parts().equals(outcome.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    String status = exitStatus().isPresent() ? "exit status " + exitStatus().getAsInt() : "done";
    return id() + ": " + failure().map(CodException::getMessage).orElse(status);
  }
}
