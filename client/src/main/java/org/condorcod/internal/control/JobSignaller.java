package org.condorcod.internal.control;

import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.condorcod.ClaimState;
import org.condorcod.Job;
import org.condorcod.Vacate;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.concurrent.Retry;
import org.condorcod.internal.helper.HelperClaim;
import org.condorcod.internal.helper.HelperClaims;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.ClaimLabel;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.LostReply;

/**
 * One command on a job that its startd cannot control, carried out by a helper job.
 *
 * <p>The startd lets a slot's batch job continue while it shows no COD claim there as Running. So a
 * suspend stops the job and then sends the plain suspend. The plain resume must never follow: it
 * would make the claim falsely Idle. Instead a stand-in job runs on the slot for as long as the
 * resumed job does.
 */
public record JobSignaller(
    HelperJobs helpers, HelperSite site, ClaimLocator locator, Deadline deadline) {

  private static final int SUSPEND_ATTEMPTS = 3;

  public void suspend() {
    if (helpers.claims().settings(site, deadline).startersKillEachOther()) {
      throw site.cannotHelp(
          "with CGROUP_ALL_DAEMONS, a helper on the job's slot would kill the job");
    }
    boolean wasRunning =
        signal(
            "Cannot suspend an inactive claim",
            (helper, within) -> {
              boolean stoppedNow = stop(helper, within);
              if (site.claim().startdState() == ClaimState.RUNNING) {
                sendPlainSuspend(within);
              }
              return stoppedNow;
            });
    releaseStandIns();
    releaseHiddenStandIns();
    // If only one of the job and the startd was suspended before, this call has completed it.
    if (!wasRunning && site.claim().state() == ClaimState.SUSPENDED) {
      throw site.startd().failure(Reason.WRONG_STATE, "Claim is already suspended");
    }
  }

  public void resume() {
    if (!signal("Cannot resume an inactive claim", this::letContinue)) {
      throw site.startd().failure(Reason.WRONG_STATE, "Claim is already running");
    }
  }

  /** Returns once the startd has seen the job end. */
  public void end(Vacate how) {
    try {
      endByHelper(how);
    } catch (CodException e) {
      if (e.reason() != Reason.JOB_CONTROL_FAILED
          || site.obstacle().isPresent()
          || !new SshEnding(helpers, site, deadline).end(grace(how))
          || !Polling.until(LostReply.cutOff(deadline), () -> !hasJob())) {
        throw e;
      }
    }
    releaseStandIns();
  }

  private void endByHelper(Vacate how) {
    helpers
        .claims()
        .with(
            site,
            deadline,
            (helper, within) -> {
              Script script =
                  script("end-job.sh", helper).with("grace", grace(how).toMillis() / 10);
              helper.run(script.job().build(), within);
              return true;
            });
    if (hasJob()) {
      throw helpers.claims().outOfReach(site, deadline);
    }
  }

  private Duration grace(Vacate how) {
    return how == Vacate.FAST ? Duration.ZERO : site.settings().graceWithin(deadline);
  }

  /** Starts a helper that tells the job's watchdog of a renewal, and does not wait for it. */
  public void tellWatchdog() {
    Job job =
        HelperClaim.withShortLease(Script.named("renew-job.sh").with("key", key()).job()).build();
    helpers
        .claims()
        .with(
            site,
            deadline,
            (helper, within) -> {
              helper.start(job, within);
              helper.leaveToJob(within);
              return true;
            });
  }

  /**
   * Returns whether that changed anything. The helper then stays as a stand-in, also if the startd
   * showed the claim as Running: another process may be about to send the plain suspend.
   */
  private boolean letContinue(HelperClaim helper, Deadline within) {
    Function<String, Job.Builder> job =
        folder ->
            HelperClaim.withShortLease(
                script("continue-job.sh", helper)
                    .with("folder", folder)
                    .with("state", site.claim().state())
                    .job()
                    .set(ClaimLabel.ATTRIBUTE, Expr.of(ClaimLabel.standInFor(site.id()))));
    boolean changed =
        helpers.ask(site, helper, job, within) || site.claim().state() == ClaimState.SUSPENDED;
    if (changed) {
      helper.leaveToJob(within);
    }
    return changed;
  }

  private boolean stop(HelperClaim helper, Deadline within) {
    String title = "condor_cod-stop:" + key() + ":";
    String state = site.claim().startdState().toString();
    return helpers.ask(
        site,
        helper,
        folder ->
            script("stop-job.sh", helper)
                .titled(title)
                .with("folder", folder)
                .with("state", state)
                .job(),
        within);
  }

  private Script script(String name, HelperClaim helper) {
    return Script.named(name)
        .with("own", helper.id().sequence())
        .with("claim", site.id().sequence())
        .with("key", key());
  }

  /** A job that has ended meanwhile gets the words of a startd that controls its jobs. */
  private boolean signal(String ifEnded, BiFunction<HelperClaim, Deadline, Boolean> work) {
    try {
      return helpers.claims().with(site, deadline, work);
    } catch (CodException e) {
      if (e.reason() == Reason.JOB_CONTROL_FAILED && !hasJob()) {
        throw site.startd().failure(Reason.WRONG_STATE, ifEnded);
      }
      throw e;
    }
  }

  /** It is safe to repeat, and without it the batch job would stay suspended too. */
  private void sendPlainSuspend(Deadline within) {
    Retry.upTo(
        SUSPEND_ATTEMPTS,
        within,
        attempt -> {
          try {
            site.startd().call(CaCommand.CA_SUSPEND_CLAIM.on(locator.id()), attempt);
          } catch (CodException e) {
            if (e.reason() != Reason.WRONG_STATE) {
              throw e;
            }
          }
        });
  }

  /**
   * Call it once they are ending. Each claim goes with its job, unless its lease is still running.
   */
  public void releaseStandIns() {
    site.claim().standIns().forEach(id -> helpers.claims().releaseOnceIdle(site, id, deadline));
  }

  /** A stand-in shows only once the startd calls the claim Suspended, and until it has ended. */
  private void releaseHiddenStandIns() {
    query()
        .ifPresent(
            now ->
                now.standIns().forEach(id -> helpers.claims().releaseOnceIdle(site, id, deadline)));
  }

  private boolean hasJob() {
    return query().filter(now -> now.claim().hasJob()).isPresent();
  }

  private Optional<ClaimSnapshot> query() {
    try {
      return locator.queryPatiently(deadline);
    } catch (CodException e) {
      throw HelperClaims.afterHelperStarted(site, e);
    }
  }

  private String key() {
    return Script.keyOf(site.id());
  }
}
