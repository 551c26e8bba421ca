package org.condorcod;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.wire.Deadline;

/** A command that was sent and not answered. It is settled by looking, never by sending again. */
final class LostReply {
  private static final Duration LOOK = Duration.ofSeconds(2);

  private final CodException loss;
  private final Startd startd;
  private final CaCommand command;

  /** Takes a failure of {@link Startd#call}, and throws it on unless it is a lost reply. */
  LostReply(CodException failure, Startd startd, CaCommand command) {
    if (failure.reason() != Reason.OUTCOME_UNKNOWN) {
      throw failure;
    }
    this.loss = failure.getCause() instanceof CodException cause ? cause : failure;
    this.startd = startd;
    this.command = command;
  }

  /** When to stop waiting for a reply, so that there is time left to look. */
  static Deadline cutOff(Deadline deadline) {
    Duration left = deadline.remaining();
    Duration reserve = left.dividedBy(4);
    return deadline.atMost(left.minus(reserve.compareTo(LOOK) < 0 ? reserve : LOOK));
  }

  /**
   * Takes the look: briefly, if the thread was interrupted. If it fails, the outcome is unknown.
   */
  <T> T look(Deadline deadline, List<String> claimsAtStake, Function<Deadline, T> look) {
    boolean interrupted = Thread.interrupted();
    try {
      return look.apply(interrupted ? deadline.atMost(LOOK) : deadline);
    } catch (CodException e) {
      throw unknown(
              "A look at the startd failed too: "
                  + e.getMessage()
                  + "\n`condor_cod list` will show what came of it.")
          .withClaimsLeft(claimsAtStake);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Whether the connection fell silent, and so may yet deliver the command after the look. */
  boolean timedOut() {
    return loss.reason() == Reason.TIMEOUT;
  }

  /** The failure for a command that the look showed to have had no effect. */
  CodException withoutEffect(String finding) {
    return failure(loss.reason(), finding);
  }

  CodException unknown(String finding) {
    return failure(Reason.OUTCOME_UNKNOWN, finding);
  }

  CodException failure(Reason reason, String finding) {
    String message = "No reply came to " + command + ": " + loss.getMessage() + "\n" + finding;
    return startd.here(new CodException(reason, message, loss));
  }
}
