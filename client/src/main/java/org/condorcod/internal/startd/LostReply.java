package org.condorcod.internal.startd;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;

/**
 * A command that was sent and not answered. Its outcome is found by a status query, never by
 * sending it again.
 */
public final class LostReply {
  private static final Duration QUERY_TIME = Duration.ofSeconds(2);

  private final CodException loss;
  private final StartdClient startd;
  private final CaCommand command;

  private LostReply(CodException loss, StartdClient startd, CaCommand command) {
    this.loss = loss;
    this.startd = startd;
    this.command = command;
  }

  /** Takes a failure of {@link StartdClient#call}, and throws it unless it is a lost reply. */
  public static LostReply orRethrow(CodException failure, StartdClient startd, CaCommand command) {
    if (failure.reason() != Reason.OUTCOME_UNKNOWN) {
      throw failure;
    }
    CodException loss = failure.getCause() instanceof CodException cause ? cause : failure;
    return new LostReply(loss, startd, command);
  }

  /** When to stop waiting for a reply, so that there is time left for a status query. */
  public static Deadline cutOff(Deadline deadline) {
    Duration left = deadline.remaining();
    Duration reserve = left.dividedBy(4);
    return deadline.atMost(left.minus(reserve.compareTo(QUERY_TIME) < 0 ? reserve : QUERY_TIME));
  }

  /** Runs the follow-up query, briefly if interrupted. If it fails, the outcome is unknown. */
  public <T> T query(Deadline deadline, List<String> claimsAtStake, Function<Deadline, T> query) {
    try {
      return Interrupts.deferring(
          interrupted -> query.apply(interrupted ? deadline.atMost(QUERY_TIME) : deadline));
    } catch (CodException e) {
      CodException failure =
          unknown(
              "The follow-up status query also failed: "
                  + e.getMessage()
                  + "\nList the startd's claims to see what happened.");
      failure.addSuppressed(e);
      throw failure.withClaimsLeft(claimsAtStake);
    }
  }

  /** Whether the connection fell silent, and so may yet deliver the command after the query. */
  public boolean timedOut() {
    return loss.reason() == Reason.TIMEOUT;
  }

  /** The failure for a command that the query showed to have had no effect. */
  public CodException withoutEffect(String finding) {
    return failure(loss.reason(), finding);
  }

  public CodException unknown(String finding) {
    return failure(Reason.OUTCOME_UNKNOWN, finding);
  }

  public CodException failure(Reason reason, String finding) {
    String message = "No reply came to " + command + ": " + loss.getMessage() + "\n" + finding;
    return startd.here(new CodException(reason, message, loss));
  }
}
