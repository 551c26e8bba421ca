package org.condorcod.internal.claim;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.condorcod.ClaimState;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.LostReply;
import org.condorcod.internal.startd.StartdClient;

/**
 * A plain deactivate or release. The startd answers either only once the job has ended; and if the
 * caller hangs up before that, it drops the claim from under the job.
 */
record VacateCommand(
    CallSettings settings, ClaimLocator locator, CaCommand command, Deadline deadline) {
  /**
   * Sends the command, and waits until it has taken effect.
   *
   * @param before the claim's state as last seen
   * @param meanwhile runs while the reply is awaited
   */
  ClassAd send(ClaimState before, Vacate how, Consumer<StartdClient.Pending> meanwhile) {
    StartdClient startd = locator.startd(deadline);
    Deadline cutOff = LostReply.cutOff(deadline);
    List<StartdClient.Pending> open = new ArrayList<>();
    try {
      StartdClient.Pending first = startd.send(command.on(locator.id(), how), cutOff);
      open.add(first);
      meanwhile.accept(first);
      if (how == Vacate.FAST
          || before == ClaimState.IDLE
          || first.answeredWithin(settings.graceWithin(deadline))) {
        return first.reply();
      }
      StartdClient.Pending fast = startd.send(command.on(locator.id(), Vacate.FAST), cutOff);
      open.add(fast);
      return CaCommand.after(before, replyToSecond(fast));
    } catch (CodException e) {
      if (e.reason() == Reason.CLAIM_NOT_FOUND) {
        throw locator.notFound(e, deadline);
      }
      // Query before hanging up: after that, the claim would be gone whatever had happened.
      return settle(LostReply.orRethrow(e, startd, command), before);
    } finally {
      open.forEach(StartdClient.Pending::close);
    }
  }

  /** A second command takes over from the first. It finds nothing to do if the first has worked. */
  private ClassAd replyToSecond(StartdClient.Pending second) {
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
    List<String> claim = List.of(locator.id().toString());
    boolean hadJob = before != ClaimState.IDLE;
    Optional<ClaimSnapshot> after = lost.query(deadline, claim, this::onceJobHasEnded);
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
    throw (after.get().isEnding()
            ? lost.failure(
                Reason.TIMEOUT,
                "The job is still " + state + ". The startd drops the claim now that nobody waits.")
            : lost.withoutEffect("The claim is still there, and " + state + ". Try again."))
        .withClaimsLeft(claim);
  }

  private Optional<ClaimSnapshot> onceJobHasEnded(Deadline within) {
    Deadline lastQuery = LostReply.cutOff(within);
    Polling.until(lastQuery, () -> locator.query(within).filter(s -> s.isEnding()).isEmpty());
    return locator.query(within);
  }

  private boolean isRelease() {
    return command == CaCommand.CA_RELEASE_CLAIM;
  }
}
