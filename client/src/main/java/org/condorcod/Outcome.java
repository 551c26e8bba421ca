package org.condorcod;

import java.util.Optional;
import java.util.OptionalInt;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.jspecify.annotations.Nullable;

/** What came of one claim, in a call that works on many. Immutable. */
public final class Outcome {
  private final ClaimId id;
  private final OptionalInt exitStatus;
  private final @Nullable CodException failure;

  Outcome(ClaimId id, OptionalInt exitStatus, @Nullable CodException failure) {
    this.id = id;
    this.exitStatus = exitStatus;
    this.failure = failure;
  }

  /** The claim's id. */
  public ClaimId id() {
    return id;
  }

  /**
   * The status of the program that ran on the claim, as a shell gives it: 128 + n after signal n.
   * Empty if none ran, or if the execute machine does not share the working folder.
   */
  public OptionalInt exitStatus() {
    return exitStatus;
  }

  /** What went wrong, if anything. A claim that is still held is in its {@code claimsLeft()}. */
  public Optional<CodException> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public String toString() {
    String status = exitStatus.isPresent() ? "exit status " + exitStatus.getAsInt() : "done";
    return id + ": " + (failure == null ? status : failure.getMessage());
  }
}
