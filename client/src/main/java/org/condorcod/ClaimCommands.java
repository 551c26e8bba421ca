package org.condorcod;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.wire.Deadline;

/**
 * One command on one claim. It looks at the claim first, since the right way depends on what it
 * finds: a batch claim, a job that its startd cannot control, or neither.
 */
final class ClaimCommands {
  /** An idle claim is released at once. A slower reply suggests a job that we did not expect. */
  private static final Duration IDLE_RELEASE = Duration.ofMillis(250);

  private final Context context;
  private final ClaimFinder finder;
  private final boolean mayDisturbBatchJob;
  private final Deadline deadline;

  ClaimCommands(
      Context context, ClaimFinder finder, boolean mayDisturbBatchJob, Deadline deadline) {
    this.context = context;
    this.finder = finder;
    this.mayDisturbBatchJob = mayDisturbBatchJob;
    this.deadline = deadline;
  }

  ClassAd activate(Job job) {
    Sighting before = findCod("activated");
    if (before.claim().isFalselyIdle()) {
      checkOwner();
      throw startd()
          .failure(
              Reason.WRONG_STATE,
              "Cannot activate claim: its job is still alive\nAnother client's resume made the"
                  + " startd call it Idle, and activating it now could crash the startd."
                  + " Deactivate it first.");
    }
    finder.touch();
    ClassAd.Builder ad = Activation.adFor(job, startd().user(deadline), before.version());
    try {
      return call(CaCommand.CA_ACTIVATE_CLAIM.on(finder.id(), ad));
    } catch (CodException e) {
      LostReply lost = new LostReply(e, startd(), CaCommand.CA_ACTIVATE_CLAIM);
      ClaimInfo after = lookAfter(lost).claim();
      if (before.claim().hasJob()) {
        throw lost.failure(Reason.WRONG_STATE, "The claim was active already.");
      } else if (after.hasJob() || after.since().isAfter(before.claim().since())) {
        return CaCommand.success();
      } else if (before.claim().age().isZero()) {
        // The startd's times are in whole seconds, and a job may come and go within one.
        throw lost.unknown("The claim is idle: the job did not start, or has ended already.");
      }
      throw lost.withoutEffect("The job was not started. Activate again.");
    }
  }

  ClassAd suspend() {
    Sighting seen = finder.find(deadline);
    if (seen.kind() == ClaimKind.BATCH) {
      return batch(seen).suspend();
    } else if (needsSignals(seen)) {
      signaller(seen).suspend();
      return CaCommand.success();
    }
    return change(CaCommand.CA_SUSPEND_CLAIM, seen, state -> state == ClaimState.SUSPENDED);
  }

  ClassAd resume() {
    Sighting seen = finder.find(deadline);
    if (seen.kind() == ClaimKind.BATCH) {
      return batch(seen).resume();
    } else if (needsSignals(seen)) {
      signaller(seen).resume(); // The plain command would leave the false Idle.
      return CaCommand.success();
    }
    return change(CaCommand.CA_RESUME_CLAIM, seen, state -> state == ClaimState.RUNNING);
  }

  ClassAd renew() {
    if (!finder.isKnownAsCod()) {
      findCod("renewed");
    }
    try {
      return call(CaCommand.CA_RENEW_LEASE_FOR_CLAIM.on(finder.id()));
    } catch (CodException e) {
      LostReply lost = new LostReply(e, startd(), CaCommand.CA_RENEW_LEASE_FOR_CLAIM);
      lookAfter(lost);
      throw lost.unknown("The claim is there, but startds do not show leases. Renew again.");
    }
  }

  ClassAd deactivate(Vacate how) {
    Sighting seen = finder.find(deadline);
    if (seen.kind() == ClaimKind.BATCH) {
      return batch(seen).deactivate(how);
    } else if (needsSignals(seen)) {
      signaller(seen).end(how);
      return CaCommand.after(seen.state(), CaCommand.success());
    }
    return new Ending(context, finder, CaCommand.CA_DEACTIVATE_CLAIM, deadline)
        .send(seen.state(), how, pending -> {});
  }

  ClassAd release(Vacate how) {
    Ending release = new Ending(context, finder, CaCommand.CA_RELEASE_CLAIM, deadline);
    if (finder.isFresh()) {
      return release.send(ClaimState.IDLE, how, pending -> endUnexpectedJob(pending, how));
    }
    Sighting seen = finder.find(deadline);
    if (seen.kind() == ClaimKind.BATCH) {
      return batch(seen).release();
    } else if (!seen.claim().hasJob()) {
      return release.send(ClaimState.IDLE, how, pending -> endUnexpectedJob(pending, how));
    } else if (!needsSignals(seen)) {
      return release.send(seen.state(), how, pending -> {});
    }
    // The job goes first: if it cannot be ended, the claim is still there to find it by.
    signaller(seen).end(how);
    ClaimState before = seen.claim().isFalselyIdle() ? ClaimState.RUNNING : seen.state();
    try {
      return CaCommand.after(before, release.send(ClaimState.IDLE, how, pending -> {}));
    } catch (CodException e) {
      if (e.reason() != Reason.CLAIM_NOT_FOUND) {
        throw e;
      }
      return CaCommand.after(before, CaCommand.success()); // Its lease had run out.
    }
  }

  /** Another process may have activated the claim since we took it to be idle. */
  private void endUnexpectedJob(Startd.Pending release, Vacate how) {
    Optional<Sighting> seen;
    try {
      boolean answered = release.answeredWithin(IDLE_RELEASE);
      seen = answered ? Optional.empty() : finder.look(deadline.half());
    } catch (CodException e) {
      return; // The wait for the reply meets the same trouble, and settles it.
    }
    try {
      if (seen.isPresent() && needsSignals(seen.get())) {
        signaller(seen.get()).end(how);
      }
    } catch (CodException e) {
      if (e.reason() != Reason.CLAIM_NOT_FOUND) {
        throw startd()
            .failure(
                Reason.JOB_CONTROL_FAILED,
                "A job began on the claim just as it was released, and runs on without it: "
                    + e.getMessage().lines().findFirst().orElse("")
                    + "\nEnd it on its machine.");
      }
    }
  }

  private ClassAd change(CaCommand command, Sighting before, Predicate<ClaimState> isDone) {
    try {
      return call(command.on(finder.id()));
    } catch (CodException e) {
      LostReply lost = new LostReply(e, startd(), command);
      ClaimState state = lookAfter(lost).state();
      if (isDone.test(state) && state != before.state()) {
        return CaCommand.success();
      }
      throw lost.withoutEffect("It had no effect: the claim is " + state + ".");
    }
  }

  /** Signals bypass the startd, so it is first asked whether the claim is ours. */
  private boolean needsSignals(Sighting seen) {
    if (!seen.claim().hasJob() || Obedience.isEvident(seen)) {
      return false;
    }
    checkOwner();
    return !Obedience.test(context, startd(), seen, deadline);
  }

  private void checkOwner() {
    try {
      call(CaCommand.CA_RENEW_LEASE_FOR_CLAIM.on(finder.id()));
    } catch (CodException e) {
      throw new LostReply(e, startd(), CaCommand.CA_RENEW_LEASE_FOR_CLAIM)
          .withoutEffect("That was only a check. The claim and its job are as they were.");
    }
  }

  private Sighting findCod(String verb) {
    Sighting seen = finder.find(deadline);
    if (seen.kind() == ClaimKind.BATCH) {
      throw batch(seen).refusal("It cannot be " + verb + " as a COD claim can.");
    }
    return seen;
  }

  private Sighting lookAfter(LostReply lost) {
    return lost.look(deadline, List.of(), finder::look)
        .orElseThrow(() -> finder.notFound(null, deadline));
  }

  private ClassAd call(ClassAd command) {
    try {
      return startd().call(command, LostReply.cutOff(deadline));
    } catch (CodException e) {
      throw e.reason() == Reason.CLAIM_NOT_FOUND ? finder.notFound(e, deadline) : e;
    }
  }

  private Startd startd() {
    return finder.startd(deadline);
  }

  private Signaller signaller(Sighting seen) {
    return new Signaller(context, finder, seen, deadline);
  }

  private BatchCommands batch(Sighting seen) {
    return new BatchCommands(finder, seen, mayDisturbBatchJob, deadline);
  }
}
