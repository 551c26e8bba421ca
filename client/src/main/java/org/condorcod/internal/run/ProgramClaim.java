package org.condorcod.internal.run;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.ClaimState;
import org.condorcod.Job;
import org.condorcod.Outcome;
import org.condorcod.Vacate;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.lease.LeaseRenewer;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.starter.StarterFinder;
import org.jspecify.annotations.Nullable;

/** A claim while a program runs on it. It keeps the claim renewed, from its making to its end. */
final class ProgramClaim implements JobClaim {
  private static final Duration SLOT_CHECK_INTERVAL = Duration.ofSeconds(1);

  final HelperSite site;
  final ProgramLease renewal;
  private final ClaimHandle claim;
  private final HelperJobs helpers;
  private final boolean thenRelease;
  private String starterPid = "";
  private boolean activated;
  private Deadline nextSlotCheck = Deadline.after(SLOT_CHECK_INTERVAL);
  private @Nullable ClaimSnapshot withJob;

  /** Fails unless the claim can be activated. */
  ProgramClaim(
      ClaimHandle claim,
      boolean thenRelease,
      HelperJobs helpers,
      LeaseRenewer renewer,
      RunThreads threads) {
    this.claim = claim;
    this.helpers = helpers;
    this.thenRelease = thenRelease;
    Deadline deadline = claim.settings().deadline();
    site = claim.site(claim.commands(deadline).findForActivation(), deadline);
    renewal = new ProgramLease(site, claim.lease(), claim::commands, helpers.claims(), threads);
    renewal.start(renewer);
  }

  String startd() {
    return site.id().address().toString();
  }

  void activate(Job.Builder job, String program, Deadline deadline) {
    claim.lease().ifPresent(length -> job.set("JobLeaseDuration", Expr.of(length.toSeconds())));
    claim.commands(deadline).start(job.build(), program, site.claim());
    activated = true;
    claim.setProgramRuns(true);
    if (claim.lease().isPresent() && !claim.wasGrantedWithItsLease()) {
      claim.commands(deadline).restartLease();
    }
  }

  /** Whether the claim has been given a job of this program. */
  boolean wasActivated() {
    return activated;
  }

  /** Spares the claim's holder the search for the starter, if it wants an sshd. */
  void foundStarter(StarterFinder.Found found) {
    claim.setStarter(found.starter());
    starterPid = found.announcement().detail();
  }

  /** The failure of a job whose starter ended without running it. */
  CodException notStarted() {
    Deadline deadline = settings().deadline();
    String account = claim.locator().find(deadline).claim().owner();
    return new StarterFailures(helpers, site, deadline).notStarted(account);
  }

  @Override
  public CodException killed() {
    return new StarterFailures(helpers, site, settings().deadline()).killed(starterPid);
  }

  @Override
  public CallSettings settings() {
    return claim.settings();
  }

  @Override
  public Duration lease() {
    return claim.lease().orElse(ProgramLease.DEFAULT_LENGTH);
  }

  @Override
  public boolean hasJob() {
    Deadline deadline = settings().deadline();
    ClaimSnapshot seen =
        claim
            .locator()
            .queryPatiently(deadline)
            .orElseThrow(() -> claim.locator().notFound(null, deadline));
    withJob = seen.claim().hasJob() ? seen : withJob;
    return seen.claim().hasJob();
  }

  @Override
  public boolean isSuspended() {
    try {
      return claim
          .locator()
          .query(Deadline.after(SLOT_CHECK_INTERVAL))
          .filter(seen -> seen.state() == ClaimState.SUSPENDED)
          .isPresent();
    } catch (CodException e) {
      return false;
    }
  }

  @Override
  public Optional<CodException> loss() {
    return renewal.loss().or(this::slotLoss);
  }

  @Override
  public void endJob(Vacate how) {
    try {
      claim.commands().deactivate(how);
    } catch (CodException e) {
      if (e.reason() != Reason.WRONG_STATE && e.reason() != Reason.CLAIM_NOT_FOUND) {
        throw e;
      }
    }
  }

  Outcome blankOutcome() {
    return Outcome.of(claim.id()).withSlot(site.claim().claim().slot());
  }

  /** Ends what the program did with the claim. */
  void stopUsing() {
    renewal.close();
    if (activated) {
      claim.setStarter(null);
      claim.setProgramRuns(false);
    }
  }

  /** Leaves the claim idle or released, as was asked, with no stand-in of a resumed job. */
  void leave() {
    stopUsing();
    try {
      if (withJob != null) {
        claim.commands().releaseStandIns(withJob);
      }
    } finally {
      if (thenRelease) {
        claim.close();
      }
    }
  }

  /** A dynamic slot takes its claims with it, and that should not wait for the next renewal. */
  private Optional<CodException> slotLoss() {
    if (!site.claim().isOnDynamicSlot() || !nextSlotCheck.expired()) {
      return Optional.empty();
    }
    nextSlotCheck = Deadline.after(SLOT_CHECK_INTERVAL);
    try {
      hasJob();
      return Optional.empty();
    } catch (CodException e) {
      // The lease decides when an outage has lasted too long.
      return Optional.of(e).filter(failure -> failure.reason() == Reason.CLAIM_NOT_FOUND);
    }
  }
}
