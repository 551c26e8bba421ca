package org.condorcod;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.wire.Deadline;

/**
 * A plain deactivate or release. The startd answers either only once the job has ended; and if the
 * caller hangs up before that, it drops the claim from under the job.
 */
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
    List<Startd.Pending> open = new ArrayList<>();
    try {
      Startd.Pending first = startd.send(command.on(finder.id(), how), cutOff);
      open.add(first);
      meanwhile.accept(first);
      if (how == Vacate.FAST
          || before == ClaimState.IDLE
          || first.answeredWithin(context.graceWithin(deadline))) {
        return first.reply();
      }
      Startd.Pending fast = startd.send(command.on(finder.id(), Vacate.FAST), cutOff);
      open.add(fast);
      return CaCommand.after(before, replyToSecond(fast));
    } catch (CodException e) {
      if (e.reason() == Reason.CLAIM_NOT_FOUND) {
        throw finder.notFound(e, deadline);
      }
      // We look before we hang up, or the claim's going would prove nothing.
      return settle(new LostReply(e, startd, command), before);
    } finally {
      open.forEach(Startd.Pending::close);
    }
  }

  /** A second command takes over from the first. It finds nothing to do if the first has worked. */
  private ClassAd replyToSecond(Startd.Pending second) {
    try {
      return second.reply();
    } catch (CodException e) {
      if (e.reason() != (isRelease() ? Reason.CLAIM_NOT_FOUND : Reason.WRONG_STATE)) {
        throw e;
      }
      return CaCommand.success();
    }
  }

  private ClassAd settle(LostReply lost, ClaimState before) {
    List<String> claim = List.of(finder.id().toString());
    boolean hadJob = before != ClaimState.IDLE;
    Optional<Sighting> after = lost.look(deadline, claim, this::onceJobHasEnded);
    if (after.isEmpty() && !isRelease()) {
      throw lost.failure(
          Reason.CLAIM_NOT_FOUND,
          "The claim is gone: a startd drops it when the connection closes during a deactivate.");
    }
    if (after.isEmpty() && hadJob && Thread.currentThread().isInterrupted()) {
      throw lost.unknown("The claim is gone. Its job was told to end, but may not have yet.");
    }
    if (after.isEmpty() || (!isRelease() && hadJob && !after.get().claim().hasJob())) {
      return CaCommand.after(before, CaCommand.success());
    }
    ClaimState state = after.get().state();
    throw (state.isEnding()
            ? lost.failure(
                Reason.TIMEOUT,
                "The job is still " + state + ". The startd drops the claim now that nobody waits.")
            : lost.withoutEffect("The claim is still there, and " + state + ". Try again."))
        .withClaimsLeft(claim);
  }

  private Optional<Sighting> onceJobHasEnded(Deadline within) {
    Deadline lastLook = LostReply.cutOff(within);
    Polling.until(lastLook, () -> finder.look(within).filter(s -> s.state().isEnding()).isEmpty());
    return finder.look(within);
  }

  private boolean isRelease() {
    return command == CaCommand.CA_RELEASE_CLAIM;
  }
}
