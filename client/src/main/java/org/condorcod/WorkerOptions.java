package org.condorcod;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Workers} share, and when they retry and rest. Immutable: each method returns a
 * changed copy.
 */
public final class WorkerOptions {
  private final List<Path> shared;
  private final int retries;
  private final Duration idleTime;
  private final Optional<Consumer<List<SlotInfo>>> slotListener;

  private WorkerOptions(
      List<Path> shared,
      int retries,
      Duration idleTime,
      Optional<Consumer<List<SlotInfo>>> slotListener) {
    this.shared = shared;
    this.retries = retries;
    this.idleTime = idleTime;
    this.slotListener = slotListener;
  }

  /** No shared files, no retries, and suspension after five idle seconds. */
  public static WorkerOptions create() {
    return new WorkerOptions(List.of(), 0, Duration.ofSeconds(5), Optional.empty());
  }

  /**
   * Sends this file or folder to each worker once, as {@link Program#uploading} would. Each task
   * finds it in its own folder, with the files read-only. A worker that replaces a lost one gets it
   * as it is then.
   */
  public WorkerOptions sharing(Path path) {
    return new WorkerOptions(
        Stream.concat(shared.stream(), Stream.of(path)).distinct().toList(),
        retries,
        idleTime,
        slotListener);
  }

  /**
   * Runs a task again, up to so many times, if its worker is lost. It may then have run in part or
   * in full more than once. A task that fails is never repeated.
   */
  public WorkerOptions withRetries(int most) {
    if (most < 0) {
      throw new CodException(Reason.INVALID_ARGUMENT, "The number of retries cannot be negative.");
    }
    return new WorkerOptions(shared, most, idleTime, slotListener);
  }

  /** Suspends a worker that has been idle for this long, so that its slot's batch job goes on. */
  public WorkerOptions suspendingAfter(Duration idle) {
    if (idle.isNegative() || idle.isZero()) {
      throw new CodException(Reason.INVALID_ARGUMENT, "An idle time must be longer than zero.");
    }
    return new WorkerOptions(shared, retries, idle, slotListener);
  }

  /** As {@link Program#reportingSlotsTo}, for the first workers. */
  public WorkerOptions reportingSlotsTo(Consumer<List<SlotInfo>> listener) {
    return new WorkerOptions(shared, retries, idleTime, Optional.of(listener));
  }

  /** The paths that were given to {@link #sharing}. */
  public List<Path> shared() {
    return shared;
  }

  /** The number that was given to {@link #withRetries}. */
  public int retries() {
    return retries;
  }

  /** The time that was given to {@link #suspendingAfter}. */
  public Duration idleTime() {
    return idleTime;
  }

  /** The listener that was given to {@link #reportingSlotsTo}. */
  public Optional<Consumer<List<SlotInfo>>> slotListener() {
    return slotListener;
  }

  private List<Object> parts() {
    return List.of(shared, retries, idleTime, slotListener);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WorkerOptions that && parts().equals(that.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    return "WorkerOptions[sharing "
        + shared
        + ", "
        + retries
        + " retries, idle for "
        + idleTime
        + "]";
  }
}
