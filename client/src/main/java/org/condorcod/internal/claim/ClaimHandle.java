package org.condorcod.internal.claim;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimState;
import org.condorcod.Job;
import org.condorcod.LeaseListener;
import org.condorcod.SlotInfo;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.control.JobControl;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.lease.Renewals;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.startd.SlotState;
import org.condorcod.internal.starter.StarterClient;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** One holder's view of a claim: its commands, its automatic renewal, and its release on close. */
public final class ClaimHandle implements AutoCloseable {
  private static final Log LOG = Log.of(ClaimHandle.class);

  private final ClaimLocator locator;
  private final @Nullable Grant grant;
  private final JobControl control;
  private final KeepAlive keepAlive;
  private final CallSettings settings;
  private volatile @Nullable StarterClient starter;
  private volatile boolean held = true;
  private volatile boolean mayDisturbBatchJob;
  private volatile Optional<Duration> lease;

  ClaimHandle(
      ClaimLocator locator,
      @Nullable Grant grant,
      JobControl control,
      Renewals renewals,
      CallSettings settings) {
    this.locator = locator;
    this.grant = grant;
    this.control = control;
    this.keepAlive = new KeepAlive(renewals, locator, this::commands);
    this.settings = settings;
    this.lease = grant == null ? Optional.empty() : grant.lease();
  }

  public ClaimId id() {
    return locator.id();
  }

  public Optional<ClassAd> grant() {
    return Optional.ofNullable(grant).map(Grant::toAd);
  }

  public ClaimLocator locator() {
    return locator;
  }

  public CallSettings settings() {
    return settings;
  }

  /** The claim's lease, if this handle knows it. Startds do not publish leases. */
  public Optional<Duration> lease() {
    return lease;
  }

  public void setLease(Duration length) {
    boolean changed = !lease.equals(Optional.of(length));
    lease = Optional.of(length);
    if (changed) {
      keepAlive.follow(length);
    }
  }

  /** Whether the startd is known to be counting the {@link #lease()} already. */
  public boolean wasGrantedWithItsLease() {
    return grant != null && grant.lease().equals(lease);
  }

  /** The claim as it is now, unless it is gone. */
  public Optional<ClaimInfo> status() {
    return locator.query(settings.deadline()).map(ClaimSnapshot::claim);
  }

  /** The claim's slot with only the earlier claims, unless the claim is gone. */
  Optional<SlotInfo> slot() {
    Optional<SlotState> slot =
        grant != null && locator.isFresh()
            ? Optional.of(grant.slot())
            : locator.slot(settings.deadline());
    return slot.map(state -> state.describe(locator.cpus()));
  }

  /** The commands, for one call that starts now. */
  public CodClaimCommands commands() {
    return commands(settings.deadline());
  }

  public CodClaimCommands commands(Deadline deadline) {
    return new CodClaimCommands(locator, control, settings, mayDisturbBatchJob, deadline);
  }

  public ClassAd activate(Job job) {
    Optional<Duration> before = lease;
    ClassAd reply = commands().activate(job, before);
    CodClaimCommands.leaseAfterActivating(job, before).ifPresent(this::setLease);
    if (job.ad().has("JobLeaseDuration") && (before.isEmpty() || !before.equals(lease))) {
      LOG.warn(
          "The job ad's JobLeaseDuration = "
              + job.ad().expr("JobLeaseDuration").orElseThrow()
              + " replaces "
              + before
                  .map(length -> "the claim's lease of " + length.toSeconds() + " seconds")
                  .orElse("any lease that the claim was requested with")
              + ". To avoid that, remove the attribute.");
    }
    return reply;
  }

  /** The place for helper jobs beside this claim, as it was seen. */
  public HelperSite site(ClaimSnapshot seen, Deadline deadline) {
    return new HelperSite(locator.startd(deadline), seen, settings);
  }

  /** The starter of the claim's job, while a program of this handle runs there. */
  public Optional<StarterClient> starter() {
    return Optional.ofNullable(starter);
  }

  public void setStarter(@Nullable StarterClient current) {
    starter = current;
  }

  public ClassAd release(Vacate how) {
    keepAlive.expectEnd(true);
    try {
      ClassAd reply = commands().release(how);
      detach();
      return reply;
    } finally {
      keepAlive.expectEnd(false);
    }
  }

  public Optional<ClassAd> releaseIfExists(Vacate how) {
    try {
      return Optional.of(release(how));
    } catch (CodException e) {
      if (e.reason() != Reason.CLAIM_NOT_FOUND) {
        throw e;
      }
      detach();
      return Optional.empty();
    }
  }

  public ClaimState await(Set<ClaimState> states, Duration timeout) {
    return new StateWaiter(locator, settings).await(states, timeout);
  }

  public void watch(Consumer<ClaimInfo> listener) {
    new StateWaiter(locator, settings).watch(listener);
  }

  /** Renews the lease, and tells the job's watchdog unless a program of this handle does. */
  public ClassAd renew() {
    return keepAlive.programRuns ? commands().renewClaim() : commands().renew();
  }

  public void keepAlive(Duration length, LeaseListener listener) {
    lease = lease.or(() -> Optional.of(length));
    keepAlive.start(length, listener);
  }

  public void setProgramRuns(boolean runs) {
    keepAlive.programRuns = runs;
  }

  public void allowDisturbingBatchJob() {
    mayDisturbBatchJob = true;
  }

  public void detach() {
    held = false;
    keepAlive.stop();
  }

  /** Releases the claim unless it is detached or gone, on an interrupted thread too. */
  @Override
  public void close() {
    try {
      if (held) {
        Interrupts.deferring(wasInterrupted -> releaseWithOneRetry());
      }
    } catch (CodException e) {
      throw asLeftBehind(e);
    } finally {
      keepAlive.stop();
    }
  }

  private Optional<ClassAd> releaseWithOneRetry() {
    try {
      return releaseIfExists(Vacate.GRACEFUL);
    } catch (CodException e) {
      // After these two the claim was seen to be still there, or the startd was not asked.
      if (e.reason() != Reason.CONNECTION_LOST && !Thread.currentThread().isInterrupted()) {
        throw e;
      }
      return Interrupts.deferring(wasInterrupted -> releaseIfExists(Vacate.GRACEFUL));
    }
  }

  /** The failure, with this claim among those that it left behind. */
  CodException asLeftBehind(CodException failure) {
    Set<String> left = new LinkedHashSet<>(failure.claimsLeft());
    left.add(id().toString());
    return failure.withClaimsLeft(List.copyOf(left));
  }
}
