package org.condorcod.internal.concurrent;

import java.util.function.Function;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Lets clean-up work finish on a thread that has been interrupted. */
public final class Interrupts {
  private Interrupts() {}

  /**
   * Clears the thread's interrupt, does the work, and sets the interrupt again.
   *
   * @param work is told whether the thread had been interrupted, so that it can be brief
   */
  public static <T> T deferring(Function<Boolean, T> work) {
    boolean interrupted = Thread.interrupted();
    try {
      return work.apply(interrupted);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The failure of a call whose thread has its interrupt set, or else whose client was closed. */
  public static CodException cancelled() {
    return new CodException(
        Reason.CANCELLED,
        Thread.currentThread().isInterrupted()
            ? "The call was interrupted."
            : "The client was closed.");
  }
}
