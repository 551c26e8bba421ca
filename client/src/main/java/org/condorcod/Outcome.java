package org.condorcod;

import java.util.Optional;
import java.util.OptionalInt;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.claim.ClaimResult;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one claim, in a call that runs a program or works on many claims. Immutable. Two
 * outcomes with failures are equal only if they hold the same exception object.
 */
public final class Outcome {
  private final ClaimResult result;

  Outcome(ClaimResult result) {
    this.result = result;
  }

  /** A success with no exit status, for your own tests. */
  public static Outcome of(ClaimId id) {
    return new Outcome(ClaimResult.of(id));
  }

  /** A copy with this slot, for your own tests. */
  public Outcome withSlot(String name) {
    return new Outcome(result.onSlot(name));
  }

  /** A copy with this exit status, for your own tests. */
  public Outcome withExitStatus(int status) {
    return new Outcome(result.withExitStatus(status));
  }

  /** A copy with this failure, for your own tests. */
  public Outcome withFailure(CodException failure) {
    return new Outcome(result.withFailure(failure));
  }

  /** The claim's id. */
  public ClaimId id() {
    return result.id();
  }

  /** The Name of the slot on which the program ran. Empty for calls that run no program. */
  public Optional<String> slot() {
    return result.slot();
  }

  /**
   * The status of the program that ran on the claim, as a shell gives it: 128 + n after signal n.
   * Empty if none ran, or if there was no way to learn it.
   */
  public OptionalInt exitStatus() {
    return result.exitStatus();
  }

  /** What went wrong, if anything. A claim that is still held is in its {@code claimsLeft()}. */
  public Optional<CodException> failure() {
    return result.failure();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Outcome outcome && result.equals(outcome.result);
  }

  @Override
  public int hashCode() {
    return result.hashCode();
  }

  @Override
  public String toString() {
    String status = exitStatus().isPresent() ? "exit status " + exitStatus().getAsInt() : "done";
    return id() + ": " + failure().map(CodException::getMessage).orElse(status);
  }
}
