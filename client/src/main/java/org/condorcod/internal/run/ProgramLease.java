package org.condorcod.internal.run;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.condorcod.LeaseListener;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.claim.CodClaimCommands;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.control.Expiry;
import org.condorcod.internal.control.JobControlCheck;
import org.condorcod.internal.control.Watchdog;
import org.condorcod.internal.helper.HelperClaims;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.lease.LeaseRenewer;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a running program's claim and its watchdog renewed, and notices when the claim is lost. The
 * watchdog is told on another thread, so that a starter that hangs delays no renewal at its startd.
 */
final class ProgramLease implements LeaseListener, AutoCloseable {
  /** How long a program outlives its client, unless the claim has a lease that we know. */
  static final Duration DEFAULT_LENGTH = Duration.ofMinutes(1);

  static final String FLAG = "lease";
  private static final Log LOG = Log.of(ProgramLease.class);

  /** A claim whose lease we do not know may have a short one. */
  private static final Duration CAUTIOUS_INTERVAL = Duration.ofSeconds(2);

  private final HelperSite site;
  private final Duration length;
  private final Duration interval;
  private final Function<Deadline, CodClaimCommands> commands;
  private final HelperClaims helpers;
  private final boolean startdKeepsIt;
  private final boolean isKnown;
  private final RunThreads.Task telling;
  private LeaseRenewer.@Nullable Lease renewal;
  private volatile Deadline nextTelling;
  private volatile @Nullable JobChannel channel;
  private volatile @Nullable CodException loss;
  private volatile boolean closed;

  ProgramLease(
      HelperSite site,
      Optional<Duration> known,
      Function<Deadline, CodClaimCommands> commands,
      HelperClaims helpers,
      RunThreads threads) {
    this.site = site;
    this.commands = commands;
    this.helpers = helpers;
    isKnown = known.isPresent();
    length = known.orElse(DEFAULT_LENGTH);
    interval = known.isPresent() ? length.dividedBy(3) : CAUTIOUS_INTERVAL;
    startdKeepsIt = isKnown && JobControlCheck.isEvident(site.claim());
    nextTelling = Deadline.after(length.dividedBy(4));
    telling = threads.task(site.id().address() + " " + FLAG, this::tellWatchdog);
  }

  void start(LeaseRenewer renewer) {
    renewal = renewer.keep(site.id(), length, interval, this::renew, this);
  }

  /** The watchdog for a job whose folder we can reach, or for one that only helpers can reach. */
  Watchdog watchdog(boolean withChannel) {
    if (startdKeepsIt) {
      return new Watchdog(site.claim(), Optional.empty());
    }
    Deadline deadline = site.settings().deadline();
    Optional<String> log = isKnown ? helpers.settings(site, deadline).log() : Optional.empty();
    boolean hearsRenewals = withChannel || helpers.areDependable(site, deadline);
    return new Watchdog(site.claim(), Optional.of(new Expiry(length, log, hearsRenewals)));
  }

  void tellThrough(JobChannel job) {
    channel = job;
  }

  /** Why the claim has gone, if it has. */
  Optional<CodException> loss() {
    return Optional.ofNullable(loss);
  }

  private void renew(Deadline deadline) {
    commands.apply(deadline).renewClaim();
    if (!startdKeepsIt && nextTelling.expired()) {
      nextTelling = Deadline.after(length.dividedBy(4));
      telling.runSoon();
    }
  }

  /** Returns when to try again. */
  private Optional<Duration> tellWatchdog() {
    JobChannel job = channel;
    Deadline deadline = site.settings().deadline().atMost(length.dividedBy(4));
    try {
      if (closed || loss != null) {
        return Optional.empty();
      } else if (job != null && !job.raise(FLAG, deadline)) {
        job.tell(FLAG + ".told", "yes");
      } else if (job == null) {
        commands.apply(site.settings().deadline()).tellWatchdog();
      }
      return Optional.empty();
    } catch (RuntimeException e) {
      LOG.debug(() -> "Cannot tell the job's watchdog of a renewal: " + e.getMessage());
      return Optional.of(length.dividedBy(10));
    }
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
    closed = true;
    if (renewal != null) {
      renewal.stop();
    }
  }
}
