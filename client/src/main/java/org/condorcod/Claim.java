package org.condorcod;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * A handle on a claim. Closing it releases the claim, unless {@link #detach()} has handed it on.
 *
 * <p>It is thread-safe. Each command blocks until it has really taken effect, within the client's
 * timeout, and returns the startd's reply. It fails with {@link CodException}; with {@code
 * OUTCOME_UNKNOWN} if a reply was lost and a look at the startd did not settle what happened.
 */
public final class Claim implements AutoCloseable {
  private final Context context;
  private final ClaimFinder finder;
  private final @Nullable Grant grant;
  private volatile boolean held = true;
  private volatile boolean mayDisturbBatchJob;
  private volatile LeaseKeeper.@Nullable Lease lease;

  Claim(Context context, ClaimFinder finder, @Nullable Grant grant) {
    this.context = context;
    this.finder = finder;
    this.grant = grant;
  }

  /** The id, with which any process can rebuild this claim. See {@link ClaimId#reveal()}. */
  public ClaimId id() {
    return finder.id();
  }

  /**
   * The reply that granted the claim, with the slot's ad but nothing of the slot's other claims.
   * Empty if rebuilt from an id.
   */
  public Optional<ClassAd> grant() {
    return Optional.ofNullable(grant).map(Grant::toAd);
  }

  /** The full address of the claim's startd. It is looked up if the id does not give it. */
  public DaemonAddress startd() {
    return finder.startd(context.deadline()).address();
  }

  /** Whether this is a COD claim or the slot's batch claim. Asks the startd, the first time. */
  public ClaimKind kind() {
    return finder.kind(context.deadline());
  }

  /** The claim as the startd shows it now. Empty if it is gone. */
  public Optional<ClaimInfo> info() {
    return finder.look(context.deadline()).map(Sighting::claim);
  }

  /**
   * Starts a job on an idle COD claim, as the authenticated user. Success means that the startd has
   * launched it: a program that cannot be run only makes the claim idle again.
   */
  public ClassAd activate(Job job) {
    return commands().activate(job);
  }

  /** Stops all the job's processes. */
  public ClassAd suspend() {
    return commands().suspend();
  }

  /** Lets a suspended job go on. */
  public ClassAd resume() {
    return commands().resume();
  }

  /** Starts the lease anew. */
  public ClassAd renew() {
    return commands().renew();
  }

  /** Ends the job gracefully, and keeps the claim. */
  public ClassAd deactivate() {
    return deactivate(Vacate.GRACEFUL);
  }

  /** Ends the job, and keeps the claim. */
  public ClassAd deactivate(Vacate how) {
    return commands().deactivate(how);
  }

  /** Ends any job gracefully, and gives the claim back. */
  public ClassAd release() {
    return release(Vacate.GRACEFUL);
  }

  /** Ends any job, and gives the claim back. The reply's {@code LastClaimState} is what it did. */
  public ClassAd release(Vacate how) {
    expectEnd(true);
    try {
      ClassAd reply = commands().release(how);
      detach();
      return reply;
    } finally {
      expectEnd(false);
    }
  }

  /**
   * As {@link #release(Vacate)}, but a claim that is gone already is no failure: it has no reply.
   */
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

  /**
   * Offers the startd an X.509 proxy for the job. Startds from 9.0 on decline it, and this library
   * sends it to no older one, so the call ends in {@code UNSUPPORTED} with the startd's answer.
   */
  public void delegateProxy(Path proxy) {
    ProxyDelegation.offer(finder, proxy, context.deadline());
  }

  /**
   * Blocks until the claim is in one of the states, and returns that state. Fails with {@code
   * TIMEOUT}, or with {@code CLAIM_NOT_FOUND} if the claim goes and {@code GONE} is not among them.
   */
  public ClaimState await(Set<ClaimState> states, Duration timeout) {
    return StateWatch.await(context, finder, states, timeout);
  }

  /**
   * Renews the lease on the client's shared threads, at once and then after each third of its
   * length, until this handle is released or detached, the claim is gone or the client is closed.
   *
   * @param length the lease that the claim was requested with, which startds do not publish
   */
  public Claim keepAlive(Duration length, LeaseListener listener) {
    return keepAlive(ClaimRequest.checkedLease(length), listener, () -> {});
  }

  synchronized Claim keepAlive(Duration length, LeaseListener listener, Runnable onRenewal) {
    stopRenewing();
    Consumer<Deadline> renewal =
        deadline -> {
          new ClaimCommands(context, finder, false, deadline).renew();
          onRenewal.run();
        };
    lease = context.leases().keep(id(), length, renewal, listener);
    return this;
  }

  /**
   * Lets this handle suspend, deactivate or release a batch claim on which a job runs. Without it
   * those fail with {@code BATCH_CLAIM}, since people mistake such ids for their COD claim's.
   */
  public Claim evenIfBatchJobRuns() {
    mayDisturbBatchJob = true;
    return this;
  }

  /** Hands the claim on: stops automatic renewal, and has {@link #close()} leave it alone. */
  public ClaimId detach() {
    held = false;
    stopRenewing();
    return id();
  }

  /**
   * Releases the claim, unless it is detached or gone. It does so on an interrupted thread too. If
   * it fails, renewal stops all the same, and the failure's {@code claimsLeft()} names the claim.
   */
  @Override
  public void close() {
    if (held) {
      try {
        Cleanup.release(this, Vacate.GRACEFUL);
      } finally {
        stopRenewing();
      }
    }
  }

  ClaimFinder finder() {
    return finder;
  }

  private void expectEnd(boolean expected) {
    LeaseKeeper.Lease renewal = lease;
    if (renewal != null) {
      renewal.expectEnd(expected);
    }
  }

  private synchronized void stopRenewing() {
    LeaseKeeper.Lease renewal = lease;
    if (renewal != null) {
      renewal.stop();
      lease = null;
    }
  }

  private ClaimCommands commands() {
    return new ClaimCommands(context, finder, mayDisturbBatchJob, context.deadline());
  }

  @Override
  public String toString() {
    return id().toString();
  }
}
