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
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.claim.ProxyDelegation;
import org.condorcod.internal.run.ProgramRunner;

/**
 * A handle on a claim. Closing it releases the claim, unless {@link #detach()} has handed it on.
 *
 * <p>It is thread-safe. Each command blocks until it has really taken effect, within the client's
 * timeout. It fails with {@link CodException}; with {@code OUTCOME_UNKNOWN} if a reply was lost and
 * a status query did not show what happened.
 *
 * <p>A command returns the startd's reply where there is one. In three cases the reply is made by
 * this library, with {@code Result} and perhaps {@code LastClaimState}: the job was signalled
 * through a second claim; the claim is a batch claim; or the startd's reply was lost, and a status
 * query showed that the command had worked.
 */
public final class Claim implements AutoCloseable {
  private final ClaimHandle handle;

  private final ProgramRunner runner;

  Claim(ClaimHandle handle, ProgramRunner runner) {
    this.handle = handle;
    this.runner = runner;
  }

  /** The id, with which any process can rebuild this claim. See {@link ClaimId#reveal()}. */
  public ClaimId id() {
    return handle.id();
  }

  /**
   * The reply that granted the claim, with the slot's ad but nothing of the slot's other claims.
   * Empty if rebuilt from an id.
   */
  public Optional<ClassAd> grant() {
    return handle.grant();
  }

  /** The full address of the claim's startd. It is looked up if the id does not give it. */
  public DaemonAddress startd() {
    return handle.locator().startd(handle.settings().deadline()).address();
  }

  /** Whether this is a COD claim or the slot's batch claim. Asks the startd, the first time. */
  public ClaimKind kind() {
    return handle.locator().kind(handle.settings().deadline());
  }

  /** The claim as it is now. Empty if it is gone. */
  public Optional<ClaimInfo> info() {
    return handle.status();
  }

  /**
   * Starts a job on an idle COD claim, as the authenticated user. Success means that the startd has
   * launched it: a program that cannot be run only makes the claim idle again.
   *
   * <p>If this handle knows the claim's {@link #lease()}, the lease starts again now, and the job
   * is ended when it runs out. Startds from 8.9.12 on cannot end a COD job, so there a small shell
   * process beside the job does it. That leaves out keyword jobs. Any client's renewal keeps the
   * job if it can read the startd's log, as by default; otherwise only this library's do, from any
   * process. If the handle knows no lease, such a startd keeps the job and its claim until the job
   * ends.
   *
   * @throws CodException with {@code JOB_NOT_STARTED} if starting the job would kill another on its
   *     slot
   */
  public ClassAd activate(Job job) {
    return handle.activate(job);
  }

  /**
   * Starts a program on this idle COD claim, after its uploads, and returns once it runs. The claim
   * is renewed while the program runs, and is still held and idle afterwards. If this process dies,
   * the program is ended after the claim's {@link #lease()}, or after a minute if that is unknown.
   *
   * @throws CodException with {@code JOB_NOT_STARTED} and the cause, if the program cannot start
   */
  public RunningProgram start(Program program) {
    return new RunningProgram(runner.start(handle, program));
  }

  /**
   * Has this claim's running job start an sshd, as {@code condor_ssh_to_job} does. Commands run
   * through it have the job's account and scratch folder, and end when the job is deactivated.
   *
   * @throws CodException with {@code UNSUPPORTED} if the machine has no sshd or does not allow it
   */
  public SshConnection openSsh() {
    return new SshConnection(runner.openSsh(handle));
  }

  /** Stops all the job's processes, and lets the slot's batch job continue. */
  public ClassAd suspend() {
    return handle.commands().suspend();
  }

  /** Lets a suspended job continue, and suspends the slot's batch job again. */
  public ClassAd resume() {
    return handle.commands().resume();
  }

  /** Starts the lease again from now, for the claim and for its job. */
  public ClassAd renew() {
    return handle.renew();
  }

  /** Ends the job gracefully, and keeps the claim. */
  public ClassAd deactivate() {
    return deactivate(Vacate.GRACEFUL);
  }

  /** Ends the job, and keeps the claim. */
  public ClassAd deactivate(Vacate how) {
    return handle.commands().deactivate(how);
  }

  /** Ends any job gracefully, and gives the claim back. */
  public ClassAd release() {
    return release(Vacate.GRACEFUL);
  }

  /** Ends any job, and gives the claim back. The reply's {@code LastClaimState} is what it did. */
  public ClassAd release(Vacate how) {
    return handle.release(how);
  }

  /**
   * As {@link #release(Vacate)}, but a claim that is gone already is no failure: it has no reply.
   */
  public Optional<ClassAd> releaseIfExists(Vacate how) {
    return handle.releaseIfExists(how);
  }

  /**
   * Offers the startd an X.509 proxy for the job. Startds from 9.0 on decline it, and this library
   * sends it to no older one, so the call ends in {@code UNSUPPORTED} with the startd's answer.
   */
  public void delegateProxy(Path proxy) {
    ProxyDelegation.offer(handle.locator(), proxy, handle.settings().deadline());
  }

  /**
   * Blocks until the claim is in one of the states, and returns that state. Fails with {@code
   * TIMEOUT}, or with {@code CLAIM_NOT_FOUND} if the claim goes and {@code GONE} is not among them.
   */
  public ClaimState await(Set<ClaimState> states, Duration timeout) {
    return handle.await(states, timeout);
  }

  /**
   * Tells the listener of the claim as it is now, and then of each change, on the calling thread.
   * It returns once it has reported the state {@code GONE}; an interrupt ends it with {@code
   * CANCELLED}. Startds announce no changes, so it polls at least once a second, and can miss a
   * brief state.
   */
  public void watch(Consumer<ClaimInfo> listener) {
    handle.watch(listener);
  }

  /** The claim's lease, if this handle requested the claim or has been told the lease. */
  public Optional<Duration> lease() {
    return handle.lease();
  }

  /**
   * Tells this handle the claim's lease, which startds do not publish, for {@link #activate} and
   * {@link #keepAlive(LeaseListener)}. It sends nothing, and returns this handle.
   */
  public Claim withLease(Duration length) {
    handle.setLease(ClaimRequest.checkedLease(length));
    return this;
  }

  /**
   * As {@link #keepAlive(Duration, LeaseListener)}, with the {@link #lease()} that this handle
   * knows. Fails with {@code INVALID_ARGUMENT} if it knows none.
   */
  public Claim keepAlive(LeaseListener listener) {
    if (lease().isEmpty()) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "This handle knows no lease. Request the claim with one, or give keepAlive its length.");
    }
    return keepAlive(lease().get(), listener);
  }

  /**
   * Renews the lease on the client's shared threads, at once and then after each third of its
   * length, until this handle is released or detached, the claim is gone or the client is closed.
   *
   * @param length the lease that the claim was requested with, which startds do not publish. It
   *     becomes the handle's {@link #lease()} if that is unknown, and renewal follows any later
   *     change of it
   */
  public Claim keepAlive(Duration length, LeaseListener listener) {
    handle.keepAlive(ClaimRequest.checkedLease(length), listener);
    return this;
  }

  /**
   * Lets this handle suspend, deactivate or release a batch claim on which a job runs. Without it
   * those fail with {@code BATCH_CLAIM}, since people mistake such ids for their COD claim's.
   */
  public Claim evenIfBatchJobRuns() {
    handle.allowDisturbingBatchJob();
    return this;
  }

  /** Hands the claim on: stops automatic renewal, and has {@link #close()} leave it alone. */
  public ClaimId detach() {
    handle.detach();
    return id();
  }

  /**
   * Releases the claim, unless it is detached or gone. It does so on an interrupted thread too. If
   * it fails, renewal stops all the same, and the failure's {@code claimsLeft()} names the claim.
   */
  @Override
  public void close() {
    handle.close();
  }

  ClaimHandle handle() {
    return handle;
  }

  @Override
  public String toString() {
    return id().toString();
  }
}
