package org.condorcod.internal.run;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.LeaseListener;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.control.JobControlCheck;
import org.condorcod.internal.control.Watchdog;
import org.condorcod.internal.lease.LeaseRenewer;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** Keeps a running program's claim and its watchdog renewed, and notices when the claim is lost. */
final class ProgramLease implements LeaseListener, AutoCloseable {
  /** How long a program outlives its client, unless the claim has a lease that we know. */
  static final Duration DEFAULT_LENGTH = Duration.ofMinutes(1);

  private static final Log LOG = Log.of(ProgramLease.class);

  /** A claim whose lease we do not know may have a short one. */
  private static final Duration CAUTIOUS_INTERVAL = Duration.ofSeconds(2);

  private final ClaimHandle claim;
  private final Duration length;
  private final Watchdog watchdog;
  private final boolean helpersAreDependable;
  private LeaseRenewer.@Nullable Lease renewal;
  private volatile Deadline nextTelling;
  private volatile @Nullable JobChannel channel;
  private volatile @Nullable CodException loss;

  ProgramLease(ClaimHandle claim, ClaimSnapshot seen, boolean helpersAreDependable) {
    this.claim = claim;
    this.length = claim.lease().orElse(DEFAULT_LENGTH);
    this.helpersAreDependable = helpersAreDependable;
    boolean startdKeepsIt = claim.lease().isPresent() && JobControlCheck.isEvident(seen);
    this.watchdog = new Watchdog(seen, startdKeepsIt ? Optional.empty() : Optional.of(length));
    this.nextTelling = Deadline.after(length.dividedBy(4));
  }

  void start(LeaseRenewer renewer) {
    Duration interval = claim.lease().isPresent() ? length.dividedBy(3) : CAUTIOUS_INTERVAL;
    renewal = renewer.keep(claim.id(), length, interval, this::renew, this);
  }

  /** The watchdog for a job whose flags we can raise, or for one that only helpers can reach. */
  Watchdog watchdog(boolean withFlags) {
    return withFlags || helpersAreDependable
        ? watchdog
        : new Watchdog(watchdog.claim(), Optional.empty());
  }

  void useFlagsOf(JobChannel job) {
    channel = job;
  }

  /** Why the claim has gone, if it has. */
  Optional<CodException> loss() {
    return Optional.ofNullable(loss);
  }

  private void renew(Deadline deadline) {
    JobChannel job = channel;
    boolean tell = watchdog.lease().isPresent() && nextTelling.expired();
    Deadline next = Deadline.after(length.dividedBy(4));
    if (tell && job == null && helpersAreDependable) {
      claim.commands(deadline).renew();
    } else {
      claim.commands(deadline).renewClaim();
    }
    if (tell && job != null) {
      job.raise("lease", deadline);
    }
    nextTelling = tell ? next : nextTelling;
  }

  @Override
  public void unreachable(ClaimId id, CodException cause) {
    LOG.warn("Cannot renew " + id + " for now. " + cause.getMessage());
  }

  @Override
  public void gone(ClaimId id, CodException cause) {
    loss = cause;
  }

  @Override
  public void close() {
    if (renewal != null) {
      renewal.stop();
    }
  }
}
