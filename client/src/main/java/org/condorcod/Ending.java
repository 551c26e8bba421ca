package org.condorcod;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.wire.Deadline;

/** A plain deactivate or release. The startd answers either only once the job has ended. */
record Ending(Context context, ClaimFinder finder, CaCommand command, Deadline deadline) {
  /**
   * Sends the command, and sees it through.
   *
   * @param before the claim's state as last seen
   * @param meanwhile runs while the reply is awaited
   */
  ClassAd send(ClaimState before, Vacate how, Consumer<Startd.Pending> meanwhile) {
    Startd startd = finder.startd(deadline);
    Deadline cutOff = LostReply.cutOff(deadline);
    try (Startd.Pending pending = startd.send(command.on(finder.id(), how), cutOff)) {
      meanwhile.accept(pending);
      if (how == Vacate.GRACEFUL
          && before != ClaimState.IDLE
          && !pending.answeredWithin(context.graceWithin(deadline))) {
        return CaCommand.after(before, kill(startd, pending, cutOff));
      }
      return pending.reply();
    } catch (CodException e) {
      if (e.reason() == Reason.CLAIM_NOT_FOUND) {
        throw finder.notFound(e, deadline);
      }
      return settle(new LostReply(e, startd, command), before);
    }
  }

  /** The second command takes over from the first, unless the job has ended in between. */
  private ClassAd kill(Startd startd, Startd.Pending first, Deadline cutOff) {
    try {
      return startd.call(command.on(finder.id(), Vacate.FAST), cutOff);
    } catch (CodException e) {
      if (e.reason() == Reason.OUTCOME_UNKNOWN) {
        throw e;
      }
      return first.reply();
    }
  }

  private ClassAd settle(LostReply lost, ClaimState before) {
    List<String> claim = List.of(finder.id().toString());
    Optional<Sighting> after = lost.look(deadline, claim, this::onceJobHasEnded);
    boolean releasing = command == CaCommand.CA_RELEASE_CLAIM;
    if (after.isEmpty() && !releasing) {
      throw lost.failure(
          Reason.CLAIM_NOT_FOUND,
          "The claim is gone: a startd drops it when the connection closes during a deactivate.");
    }
    if (after.isEmpty() || (!releasing && before != ClaimState.IDLE && !hasJob(after.get()))) {
      return CaCommand.after(before, CaCommand.success());
    }
    ClaimState state = after.get().state();
    String finding = "The claim is still there, and " + state + ".";
    throw (state.isEnding()
            ? lost.failure(Reason.TIMEOUT, finding + " Wait for it, or try again with -fast.")
            : lost.withoutEffect(finding + " Try again."))
        .withClaimsLeft(claim);
  }

  private Optional<Sighting> onceJobHasEnded(Deadline within) {
    Deadline lastLook = LostReply.cutOff(within);
    Polling.until(lastLook, () -> finder.look(within).filter(s -> s.state().isEnding()).isEmpty());
    return finder.look(within);
  }

  private static boolean hasJob(Sighting seen) {
    return seen.claim().hasJob();
  }
}
