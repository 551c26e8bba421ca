package org.condorcod.internal.claim;

import java.util.Set;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimState;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.LostReply;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.wire.Command;

/**
 * Drives a slot's batch claim with the commands that a schedd uses (dc_startd.cpp). Those carry
 * just the id, and get no useful reply, so the slot's ad must show that they worked.
 */
record BatchClaimCommands(
    ClaimLocator locator, ClaimSnapshot seen, boolean mayDisturbJob, Deadline deadline) {
  ClassAd suspend() {
    require(seen.state() == ClaimState.RUNNING, "suspend");
    return disturb(Command.SUSPEND_CLAIM, Set.of(ClaimState.SUSPENDED));
  }

  ClassAd resume() {
    require(seen.state() == ClaimState.SUSPENDED, "resume");
    return send(Command.CONTINUE_CLAIM, Set.of(ClaimState.RUNNING));
  }

  ClassAd deactivate(Vacate how) {
    require(seen.claim().hasJob(), "deactivate");
    return disturb(
        how == Vacate.FAST ? Command.DEACTIVATE_CLAIM_FORCIBLY : Command.DEACTIVATE_CLAIM,
        Set.of(ClaimState.IDLE, ClaimState.GONE));
  }

  ClassAd release() {
    return disturb(Command.RELEASE_CLAIM, Set.of(ClaimState.GONE));
  }

  CodException refusal(String consequence) {
    return startd()
        .failure(
            Reason.BATCH_CLAIM,
            "This id is of the batch claim on "
                + seen.claim().slot()
                + ", not of a COD claim. "
                + consequence);
  }

  private void require(boolean allowed, String verb) {
    if (!allowed) {
      throw startd()
          .failure(Reason.WRONG_STATE, "Cannot " + verb + " a batch claim that is " + seen.state());
    }
  }

  private ClassAd disturb(Command command, Set<ClaimState> done) {
    if (seen.claim().hasJob() && !mayDisturbJob) {
      throw refusal(
          "Job "
              + seen.claim().jobId().orElse("")
              + " of "
              + seen.claim().owner()
              + " runs on it. To disturb that job, call Claim.evenIfBatchJobRuns first.");
    }
    return send(command, done);
  }

  private ClassAd send(Command command, Set<ClaimState> done) {
    if (locator.id().isPublic()) {
      throw refusal("A startd does not publish such a claim's key, so the whole id is needed.");
    }
    StartdClient startd = startd();
    try (Connection connection =
        startd
            .connector()
            .send(
                startd.address(),
                command,
                startd.session(),
                LostReply.cutOff(deadline),
                (channel, peer) -> {
                  channel.putSecret(locator.id().reveal());
                  channel.endMessage();
                })) {
      // The startd hangs up, or writes, once it has read the command.
      connection.channel().awaitInput(deadline.half().remaining());
    } catch (CodException e) {
      if (e.reason() != Reason.OUTCOME_UNKNOWN) {
        throw startd.here(e);
      }
    }
    if (!Polling.until(deadline, () -> hasReached(done))) {
      throw startd.failure(
          Reason.TIMEOUT,
          command + " was sent, but the slot does not show it yet. See `condor_status`.");
    }
    return CaCommand.after(seen.state(), CaCommand.success());
  }

  private boolean hasReached(Set<ClaimState> done) {
    ClaimInfo now = locator.query(deadline).map(ClaimSnapshot::claim).orElse(null);
    if (now == null && !done.contains(ClaimState.GONE)) {
      throw locator.notFound(null, deadline);
    }
    // The schedd may start its next job before we see the claim idle.
    return now == null
        || done.contains(now.state())
        || (done.contains(ClaimState.IDLE)
            && now.state() == ClaimState.RUNNING
            && now.since().isAfter(seen.claim().since()));
  }

  private StartdClient startd() {
    return locator.startd(deadline);
  }
}
