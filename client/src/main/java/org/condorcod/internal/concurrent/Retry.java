package org.condorcod.internal.concurrent;

import java.util.function.Consumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Repeats a step that is safe to repeat. */
public final class Retry {
  private Retry() {}

  /** Each attempt but the last gets half the time that is left. A refusal is not repeated. */
  public static void upTo(int attempts, Deadline deadline, Consumer<Deadline> step) {
    for (int left = attempts - 1; ; left--) {
      try {
        step.accept(left > 0 ? deadline.half() : deadline);
        return;
      } catch (CodException e) {
        if (left == 0 || e.reason() == Reason.CANCELLED || e.daemonMessage().isPresent()) {
          throw e;
        }
      }
    }
  }
}
