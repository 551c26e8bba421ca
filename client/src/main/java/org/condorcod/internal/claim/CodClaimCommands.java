package org.condorcod.internal.claim;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimKind;
import org.condorcod.ClaimState;
import org.condorcod.Job;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.control.JobControl;
import org.condorcod.internal.control.JobControlCheck;
import org.condorcod.internal.control.JobSignaller;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.startd.ActivationAd;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimLabel;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.LostReply;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.text.Log;

/**
 * One command on one claim. It queries the claim first, since the right commands depend on what it
 * finds: a batch claim, a job that its startd cannot control, or neither.
 */
public final class CodClaimCommands {
  private static final Log LOG = Log.of(CodClaimCommands.class);

  /** An idle claim is released at once. A slower reply suggests a job that we did not expect. */
  private static final Duration IDLE_RELEASE = Duration.ofMillis(250);

  private final JobControl control;
  private final CallSettings settings;
  private final ClaimLocator locator;
  private final boolean mayDisturbBatchJob;
  private final Deadline deadline;

  CodClaimCommands(
      ClaimLocator locator,
      JobControl control,
      CallSettings settings,
      boolean mayDisturbBatchJob,
      Deadline deadline) {
    this.control = control;
    this.settings = settings;
    this.locator = locator;
    this.mayDisturbBatchJob = mayDisturbBatchJob;
    this.deadline = deadline;
  }

  /**
   * Starts the user's job.
   *
   * @param lease the claim's lease, if the caller knows it
   */
  public ClassAd activate(Job job, Optional<Duration> lease) {
    ClaimSnapshot before = findForActivation();
    Optional<Duration> length = leaseAfterActivating(job, lease);
    Job.Builder leased = new KeywordJobs(startd(), deadline).complete(job).toBuilder();
    if (length.isPresent() && job.keyword().isEmpty()) {
      leased.set("JobLeaseDuration", Expr.of(length.get().toSeconds()));
    }
    Job watched = control.withWatchdog(leased.build(), site(before), length, deadline);
    // Another release may renew this job, and must understand its label.
    boolean unnamed = job.keyword().isPresent() || watched.ad().has(ClaimLabel.ATTRIBUTE);
    ClassAd reply = start(watched, unnamed ? "" : job.ad().string("Cmd").orElse(""), before);
    if (length.isPresent()) {
      restartLease();
    }
    return reply;
  }

  /** A job ad's {@code JobLeaseDuration} replaces the claim's lease (claim.cpp). */
  public static Optional<Duration> leaseAfterActivating(Job job, Optional<Duration> lease) {
    long seconds = job.ad().integer("JobLeaseDuration").orElse(0);
    return seconds < 1 ? lease : lease.map(known -> Duration.ofSeconds(seconds));
  }

  /** Starts the startd's timer together with the watchdog's, also on a claim that had no lease. */
  public void restartLease() {
    try {
      renewClaim();
    } catch (CodException e) {
      LOG.warn("The job has started, but its lease could not be renewed: " + e.getMessage());
    }
  }

  /** The claim as it is now, if it is safe to send it an activation. */
  public ClaimSnapshot findForActivation() {
    ClaimSnapshot before = findCod("activated");
    if (before.isFalselyIdle()) {
      checkOwner();
      throw startd()
          .failure(
              Reason.WRONG_STATE,
              "Cannot activate claim: its job is still alive\nAnother client's resume made the"
                  + " startd call it Idle, and activating it now could crash the startd."
                  + " Deactivate it first.");
    }
    return before;
  }

  /** The claim as it is now, if it is a COD claim of ours with a job. */
  public ClaimSnapshot findOwnJob() {
    ClaimSnapshot seen = findCod("joined");
    checkOwner();
    if (!seen.claim().hasJob()) {
      throw startd().failure(Reason.WRONG_STATE, "The claim has no job. Activate it first.");
    }
    return seen;
  }

  /** Starts the job exactly as it is. */
  public ClassAd start(Job job, String program, ClaimSnapshot before) {
    locator.markActivated();
    ClassAd.Builder ad = ActivationAd.adFor(job, startd().user(deadline), before.version());
    int cpus = Math.max(locator.cpus(), before.label().cpus());
    before
        .label()
        .next(job.ad(), program, cpus)
        .ifPresent(label -> ad.set(ClaimLabel.ATTRIBUTE, label));
    if (!JobControlCheck.isEvident(before)) {
      ad.set(Script.KEY, Script.keyOf(before.claim().id()));
    }
    return control.guard().ifSafe(site(before), deadline, () -> sendActivation(ad, before));
  }

  private ClassAd sendActivation(ClassAd.Builder ad, ClaimSnapshot before) {
    try {
      return call(CaCommand.CA_ACTIVATE_CLAIM.on(locator.id(), ad));
    } catch (CodException e) {
      LostReply lost = LostReply.orRethrow(e, startd(), CaCommand.CA_ACTIVATE_CLAIM);
      ClaimInfo after = queryAfter(lost).claim();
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

  public ClassAd suspend() {
    ClaimSnapshot seen = locator.find(deadline);
    if (seen.kind() == ClaimKind.BATCH) {
      return batch(seen).suspend();
    } else if (needsSignals(seen)) {
      signaller(seen).suspend();
      return CaCommand.success();
    }
    return change(CaCommand.CA_SUSPEND_CLAIM, seen, state -> state == ClaimState.SUSPENDED);
  }

  public ClassAd resume() {
    ClaimSnapshot seen = locator.find(deadline);
    if (seen.kind() == ClaimKind.BATCH) {
      return batch(seen).resume();
    } else if (needsSignals(seen)) {
      signaller(seen).resume();
      return CaCommand.success();
    }
    return change(CaCommand.CA_RESUME_CLAIM, seen, state -> state == ClaimState.RUNNING);
  }

  /** Renews the lease at the startd, and tells the job's watchdog if it has one. */
  public ClassAd renew() {
    if (locator.needsNoWatchdog()) {
      return renewClaim();
    }
    // A watchdog that starts after this query needs no telling: it counts from its start.
    ClaimSnapshot seen = findCod("renewed");
    ClassAd reply = renewClaim();
    try {
      tellWatchdog(seen);
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED) {
        throw e;
      }
      LOG.warn(
          "The lease was renewed, but the job's watchdog could not be told. It may end the job if it"
              + " cannot read the startd's log. "
              + e.getMessage().lines().findFirst().orElse(""));
    }
    return reply;
  }

  /** Tells the job's watchdog, if there is one, that the lease has been renewed. */
  public void tellWatchdog() {
    if (!locator.needsNoWatchdog()) {
      locator.queryPatiently(deadline).ifPresent(this::tellWatchdog);
    }
  }

  private void tellWatchdog(ClaimSnapshot seen) {
    if (seen.claim().hasJob() && seen.label().hasWatchdog()) {
      signaller(seen).tellWatchdog();
    }
  }

  /** Renews the lease at the startd alone. */
  public ClassAd renewClaim() {
    if (!locator.isKnownAsCod()) {
      findCod("renewed");
    }
    try {
      return call(CaCommand.CA_RENEW_LEASE_FOR_CLAIM.on(locator.id()));
    } catch (CodException e) {
      LostReply lost = LostReply.orRethrow(e, startd(), CaCommand.CA_RENEW_LEASE_FOR_CLAIM);
      queryAfter(lost);
      throw lost.unknown("The claim is there, but startds do not show leases. Renew again.");
    }
  }

  public ClassAd deactivate(Vacate how) {
    ClaimSnapshot seen = locator.find(deadline);
    if (seen.kind() == ClaimKind.BATCH) {
      return batch(seen).deactivate(how);
    } else if (needsSignals(seen)) {
      signaller(seen).end(how);
      return CaCommand.after(seen.state(), CaCommand.success());
    }
    return new VacateCommand(settings, locator, CaCommand.CA_DEACTIVATE_CLAIM, deadline)
        .send(seen.state(), how, pending -> {});
  }

  public ClassAd release(Vacate how) {
    VacateCommand release =
        new VacateCommand(settings, locator, CaCommand.CA_RELEASE_CLAIM, deadline);
    if (locator.isFresh()) {
      return release.send(ClaimState.IDLE, how, pending -> endUnexpectedJob(pending, how));
    }
    ClaimSnapshot seen = locator.find(deadline);
    if (seen.kind() == ClaimKind.BATCH) {
      return batch(seen).release();
    } else if (!seen.claim().hasJob()) {
      return release.send(ClaimState.IDLE, how, pending -> endUnexpectedJob(pending, how));
    } else if (!needsSignals(seen)) {
      return release.send(seen.state(), how, pending -> {});
    }
    // The job goes first: if it cannot be ended, the claim is still there to find it by.
    signaller(seen).end(how);
    ClaimState before = seen.state();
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
  private void endUnexpectedJob(StartdClient.Pending release, Vacate how) {
    Optional<ClaimSnapshot> seen;
    try {
      boolean answered = release.answeredWithin(IDLE_RELEASE);
      seen = answered ? Optional.empty() : locator.query(deadline.half());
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

  private ClassAd change(CaCommand command, ClaimSnapshot before, Predicate<ClaimState> isDone) {
    try {
      return call(command.on(locator.id()));
    } catch (CodException e) {
      LostReply lost = LostReply.orRethrow(e, startd(), command);
      ClaimState state = queryAfter(lost).state();
      if (isDone.test(state) && state != before.state()) {
        return CaCommand.success();
      }
      throw lost.withoutEffect("It had no effect: the claim is " + state + ".");
    }
  }

  /** Signals bypass the startd, so it is first asked whether the claim is ours. */
  private boolean needsSignals(ClaimSnapshot seen) {
    if (!seen.claim().hasJob() || JobControlCheck.isEvident(seen)) {
      return false;
    }
    checkOwner();
    return !control.isSupported(site(seen), deadline);
  }

  private void checkOwner() {
    try {
      call(CaCommand.CA_RENEW_LEASE_FOR_CLAIM.on(locator.id()));
    } catch (CodException e) {
      throw LostReply.orRethrow(e, startd(), CaCommand.CA_RENEW_LEASE_FOR_CLAIM)
          .withoutEffect("That was only a check. The claim and its job are as they were.");
    }
  }

  /** Waits until the stand-ins of a job that has ended are gone. */
  public void releaseStandIns(ClaimSnapshot whileItRan) {
    signaller(whileItRan).releaseStandIns();
  }

  private ClaimSnapshot findCod(String verb) {
    ClaimSnapshot seen = locator.find(deadline);
    if (seen.kind() == ClaimKind.BATCH) {
      throw batch(seen).refusal("It cannot be " + verb + " as a COD claim can.");
    }
    return seen;
  }

  private ClaimSnapshot queryAfter(LostReply lost) {
    return lost.query(deadline, List.of(), locator::query)
        .orElseThrow(() -> locator.notFound(null, deadline));
  }

  private ClassAd call(ClassAd command) {
    try {
      return startd().call(command, LostReply.cutOff(deadline));
    } catch (CodException e) {
      throw e.reason() == Reason.CLAIM_NOT_FOUND ? locator.notFound(e, deadline) : e;
    }
  }

  private StartdClient startd() {
    return locator.startd(deadline);
  }

  private JobSignaller signaller(ClaimSnapshot seen) {
    return control.signaller(site(seen), locator, deadline);
  }

  private HelperSite site(ClaimSnapshot seen) {
    return new HelperSite(startd(), seen, settings);
  }

  private BatchClaimCommands batch(ClaimSnapshot seen) {
    return new BatchClaimCommands(locator, seen, mayDisturbBatchJob, deadline);
  }
}
