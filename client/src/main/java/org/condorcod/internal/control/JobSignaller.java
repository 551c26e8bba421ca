package org.condorcod.internal.control;

import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import org.condorcod.ClaimState;
import org.condorcod.Vacate;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Retry;
import org.condorcod.internal.helper.HelperClaim;
import org.condorcod.internal.helper.HelperClaims;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.ClaimLabel;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.text.Log;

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
  private static final Log LOG = Log.of(JobSignaller.class);
  private static final int SUSPEND_ATTEMPTS = 3;

  public void suspend() {
    if (helpers.claims().needsFreeSlot(site, deadline)) {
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
    // If only one of the job and the startd was suspended before, this call has completed it.
    if (!wasRunning && site.claim().state() == ClaimState.SUSPENDED) {
      throw site.startd().failure(Reason.WRONG_STATE, "Claim is already suspended");
    }
  }

  public void resume() {
    String inactive = "Cannot resume an inactive claim";
    if (site.claim().state() == ClaimState.SUSPENDED) {
      signal(inactive, this::startStandIn);
    } else if (!signal(inactive, this::continueInPlace)) {
      throw site.startd().failure(Reason.WRONG_STATE, "Claim is already running");
    }
  }

  /** Returns once the startd has seen the job end. */
  public void end(Vacate how) {
    helpers
        .claims()
        .with(
            site,
            deadline,
            (helper, within) -> {
              Duration grace =
                  how == Vacate.FAST ? Duration.ZERO : site.settings().graceWithin(deadline);
              Script script = script("end-job.sh", helper).with("grace", grace.toMillis() / 10);
              helper.run(script.job().build(), within);
              return true;
            });
    if (hasJob()) {
      throw site.cannotHelp(HelperJobs.OUT_OF_REACH);
    }
    releaseStandIns();
  }

  /** Tells the job's watchdog that the lease has been renewed. */
  public void renewWatchdog() {
    helpers
        .claims()
        .with(
            site,
            deadline,
            (helper, within) ->
                helpers.ask(
                    site,
                    helper,
                    folder -> script("renew-job.sh", helper).with("folder", folder).job(),
                    within));
  }

  /** Its claim is left to go with it: its job ad shortens the lease, from the next renewal on. */
  private boolean startStandIn(HelperClaim helper, Deadline within) {
    String title = "condor_cod-stand-in:" + key() + ":";
    helpers.ask(
        site,
        helper,
        folder ->
            script("continue-job.sh", helper)
                .titled(title)
                .with("folder", folder)
                .with("role", "stand-in")
                .job()
                .set(ClaimLabel.ATTRIBUTE, Expr.of(ClaimLabel.standInFor(site.id())))
                .set("JobLeaseDuration", Expr.of(1)),
        within);
    helper.keep();
    try {
      helper.send(CaCommand.CA_RENEW_LEASE_FOR_CLAIM, within);
    } catch (CodException e) {
      LOG.debug(() -> "The stand-in keeps its first lease: " + e.getMessage());
    }
    return true;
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

  /** For a job that the startd shows as Running, which needs no stand-in. */
  private boolean continueInPlace(HelperClaim helper, Deadline within) {
    return helpers.ask(
        site,
        helper,
        folder ->
            script("continue-job.sh", helper).with("folder", folder).with("role", "helper").job(),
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
    for (ClaimId standIn : site.claim().standIns()) {
      try {
        site.startd().call(CaCommand.CA_RELEASE_CLAIM.on(standIn, Vacate.FAST), deadline);
      } catch (CodException e) {
        if (e.reason() != Reason.CLAIM_NOT_FOUND) {
          throw HelperClaims.afterHelperStarted(site, e)
              .withClaimsLeft(List.of(standIn.toString()));
        }
      }
    }
  }

  private boolean hasJob() {
    try {
      return locator.hasJob(deadline);
    } catch (CodException e) {
      throw HelperClaims.afterHelperStarted(site, e);
    }
  }

  private String key() {
    return Script.keyOf(site.id());
  }
}
