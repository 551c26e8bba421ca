package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimRequest;
import org.condorcod.ClaimState;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.claim.Claims;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.run.RunProtocol.Outbound;
import org.condorcod.internal.startd.SlotUse;
import org.condorcod.internal.text.Log;

/**
 * One visit to a detached job. Each step is an ordinary program on a claim of its own on the job's
 * machine, so it works after the job's claim has gone. See {@code attach.sh}.
 */
final class DetachedJob {
  private static final Log LOG = Log.of(DetachedJob.class);
  private static final Duration CLAIM_CHECK_INTERVAL = Duration.ofSeconds(1);

  private final Claims claims;
  private final ProgramRunner runner;
  private final ClaimHandle claim;
  private final Program wanted;
  private int index;
  private final boolean oneOfMany;
  private Optional<ClaimInfo> seen = Optional.empty();
  private Optional<DetachedFolder> folder = Optional.empty();
  private long outBytes;
  private long errBytes;

  /** The program stands for the streams and downloads that are wanted. Its command is not run. */
  DetachedJob(
      Claims claims,
      ProgramRunner runner,
      ClaimHandle claim,
      Program wanted,
      int index,
      boolean oneOfMany) {
    this.claims = claims;
    this.runner = runner;
    this.claim = claim;
    this.wanted = wanted;
    this.index = index;
    this.oneOfMany = oneOfMany;
  }

  /** Relays the output so far. */
  Outcome look() {
    DetachedFolder now = describe();
    relay("copy", now);
    return now.hasEnded(hasJob()) ? ending(now) : Outcome.of(claim.id()).withSlot(now.slot());
  }

  /** Relays the output to the job's end. Fails unless all that is stored has arrived. */
  Outcome follow() {
    DetachedFolder now;
    for (now = describe(); !now.hasEnded(hasJob()); now = describe()) {
      if (stateOf(seen) == ClaimState.SUSPENDED) {
        // A follower would keep the batch job suspended too.
        relay("copy", now);
        Polling.until(Deadline.never(), this::claimHasChanged);
      } else {
        relay("follow", now);
      }
    }
    relay("copy", now);
    if (outBytes != now.outBytes() || errBytes != now.errBytes()) {
      throw new CodException(
          Reason.FILE_ERROR, "The job's output changed while it was read. Attach again.");
    }
    return ending(now);
  }

  /** The index that the job was started with, if it was one of several copies. */
  OptionalInt copy() {
    return folder.map(DetachedFolder::copy).orElse(OptionalInt.empty());
  }

  /**
   * Fetches the downloads that were named at the start, or now: into the folder of that number, if
   * any.
   */
  void download(OptionalInt number) {
    DetachedFolder ended = folder.orElseThrow();
    Program program =
        Program.of("/bin/sh", "-c", ":")
            .downloadingInto(wanted.downloadFolder())
            .reportingTo(wanted.listener());
    for (String path :
        Stream.concat(ended.downloads().stream(), wanted.downloads().stream()).toList()) {
      program = program.downloading(path);
    }
    if (!program.downloads().isEmpty()) {
      index = number.orElse(index);
      run(
          program.relayingTo(OutputStream.nullOutputStream(), OutputStream.nullOutputStream()),
          number.isPresent(),
          false);
    }
  }

  /** Removes the folder, and releases the claim unless it has been given another job. */
  void remove() {
    run(
        script("remove")
            .relayingTo(OutputStream.nullOutputStream(), OutputStream.nullOutputStream()),
        false,
        false);
    folder = Optional.empty();
    Deadline deadline = claim.settings().deadline();
    if (Polling.until(
        deadline.atMost(ProgramSupervisor.PATIENCE), () -> !claim.locator().hasJob(deadline))) {
      claim.close();
    } else {
      LOG.warn("Claim " + claim.id() + " runs another job now, so it is not released.");
    }
  }

  /** Says where the results still lie, after a failure. */
  CodException withFolder(CodException failure) {
    return folder
        .map(
            known ->
                failure.withNote(
                    "The job's folder is still "
                        + known.path()
                        + " on the machine of "
                        + known.slot()
                        + "."))
        .orElse(failure);
  }

  private Outcome ending(DetachedFolder ended) {
    ended
        .warnings()
        .forEach(
            warning ->
                LOG.warn(oneOfMany ? "The job on " + ended.slot() + ": " + warning : warning));
    Outcome outcome = Outcome.of(claim.id()).withSlot(ended.slot());
    OptionalInt status = ended.exitStatus();
    outcome = status.isPresent() ? outcome.withExitStatus(status.getAsInt()) : outcome;
    return ended.failures().isEmpty()
        ? outcome
        : outcome.withFailure(Failures.joined(ended.failures()));
  }

  /** The claim is asked for first: if it had no job then, the folder's contents are final. */
  private DetachedFolder describe() {
    seen = claim.status();
    var text = new ByteArrayOutputStream();
    run(script("describe").relayingTo(text, OutputStream.nullOutputStream()), false, false);
    folder = DetachedFolder.parse(text.toString(UTF_8));
    return folder.orElseThrow(
        () ->
            new CodException(
                Reason.FILE_ERROR,
                "The machine of claim "
                    + claim.id()
                    + " has no detached job of yours for it. Its results have been fetched already, or it was not started as one."));
  }

  private void relay(String action, DetachedFolder now) {
    boolean follows = action.equals("follow");
    if (follows || outBytes < now.outBytes() || errBytes < now.errBytes()) {
      Program program = script(action).relayingTo(wanted.output(), wanted.errors());
      RunningCopy done =
          run(wanted.isLabelled() ? program.labelled() : program, oneOfMany, follows);
      outBytes += done.sizeOf(Outbound.OUT);
      errBytes += done.sizeOf(Outbound.ERR);
    }
  }

  private Program script(String action) {
    return Program.of(
        Script.named("attach.sh")
            .with("name", DetachedFolder.nameOf(claim.id()))
            .with("action", action)
            .with("out", outBytes)
            .with("err", errBytes)
            .asProgram());
  }

  /** Runs one step to its end, or until the job's claim changes its state. */
  private RunningCopy run(Program program, boolean amongOthers, boolean untilChange) {
    RunPlan plan = RunPlan.attached(program.named("attach").inScratchFolder(), amongOthers, folder);
    Target startd = Target.address(claim.locator().startd(claim.settings().deadline()).address());
    ClaimRequest anySlot = ClaimRequest.on(startd).withLease(ProgramLease.DEFAULT_LENGTH);
    if (stateOf(seen) == ClaimState.RUNNING) {
      // The batch job of that slot is suspended already.
      try {
        return run(anySlot.requiring(SlotUse.named(seen.orElseThrow().slot())), plan, untilChange);
      } catch (CodException e) {
        if (e.reason() != Reason.NO_MATCHING_SLOT
            && !e.detail().equals(Optional.of(Detail.WOULD_KILL_A_JOB))) {
          throw e;
        }
      }
    }
    return run(anySlot, plan, untilChange);
  }

  private RunningCopy run(ClaimRequest request, RunPlan plan, boolean untilChange) {
    try (ClaimHandle own = claims.request(request, claim.settings())) {
      RunningCopy step = runner.start(own, plan, index);
      boolean stopped = false;
      try {
        while (!stopped && !step.await(Deadline.after(CLAIM_CHECK_INTERVAL))) {
          stopped =
              untilChange && claimHasChanged() && !step.await(Deadline.after(CLAIM_CHECK_INTERVAL));
        }
      } finally {
        RunningCopy.stopAll(List.of(step));
      }
      if (step.result().join().orThrow().exitStatus().orElse(1) != 0 && !stopped) {
        throw new CodException(
            Reason.FILE_ERROR,
            "The job's folder on the execute machine could not be read or changed, or this was cut short there. Attach again.");
      }
      return step;
    }
  }

  private boolean hasJob() {
    return seen.filter(ClaimInfo::hasJob).isPresent();
  }

  private boolean claimHasChanged() {
    try {
      return stateOf(claim.status()) != stateOf(seen);
    } catch (CodException e) {
      if (!Failures.mayPass(e)) {
        throw e;
      }
      return e.reason() == Reason.DAEMON_NOT_FOUND;
    }
  }

  private static ClaimState stateOf(Optional<ClaimInfo> claim) {
    return claim.map(ClaimInfo::state).orElse(ClaimState.GONE);
  }
}
