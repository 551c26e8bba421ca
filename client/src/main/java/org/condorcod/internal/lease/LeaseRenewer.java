package org.condorcod.internal.lease;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import org.condorcod.LeaseListener;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.text.Log;

/**
 * Renews any number of leases on a few threads. Each startd has a queue of its own with a bounded
 * share of those threads, so that a silent one does not cost the others their leases.
 */
public final class LeaseRenewer {
  /** A monotonic clock and somewhere to run. Tests bring their own. */
  public interface Timers {
    long nanoTime();

    /** Runs a task that does not block. Returns what cancels it. */
    Runnable after(long nanos, Runnable task);

    void inBackground(Runnable task);

    void close();
  }

  private static final Log LOG = Log.of(LeaseRenewer.class);
  private static final int RENEWALS_AT_ONCE = 4;
  private static final Duration LONGEST_ATTEMPT = Duration.ofSeconds(10);

  private final Timers timers;
  private final Map<String, StartdQueue> queues = new HashMap<>();
  private boolean closed;

  public LeaseRenewer(Timers timers) {
    this.timers = timers;
  }

  /** Renews at once, and then after each third of the length. */
  public Lease keep(
      ClaimId id, Duration length, Consumer<Deadline> renewal, LeaseListener listener) {
    return keep(id, length, length.dividedBy(3), renewal, listener);
  }

  /** Renews at once, and then after each interval. */
  public synchronized Lease keep(
      ClaimId id,
      Duration length,
      Duration interval,
      Consumer<Deadline> renewal,
      LeaseListener listener) {
    if (closed) {
      throw new CodException(Reason.CANCELLED, "The client is closed.");
    }
    Lease lease = new Lease(id, length, interval, renewal, listener);
    lease.watchFrom(timers.nanoTime());
    enqueue(lease);
    return lease;
  }

  /** As {@link #keep}, for work that is tried again however long it has failed. */
  public synchronized Lease keepTrying(ClaimId id, Duration length, Consumer<Deadline> work) {
    Lease lease = keep(id, length, work, (claim, cause) -> {});
    lease.canExpire = false;
    return lease;
  }

  public void close() {
    synchronized (this) {
      closed = true;
    }
    timers.close();
  }

  private synchronized void enqueue(Lease lease) {
    if (lease.isActive()) {
      StartdQueue queue = queues.computeIfAbsent(lease.id.address().toString(), StartdQueue::new);
      queue.due.add(lease);
      queue.dispatch();
    }
  }

  /** The renewals that are due at one startd. Guarded by the renewer. */
  private final class StartdQueue {
    private final String startd;
    private final Queue<Lease> due = new ArrayDeque<>();
    private int running;
    private boolean answers;

    StartdQueue(String startd) {
      this.startd = startd;
    }

    /** A startd gets one thread until it has answered. */
    void dispatch() {
      while (!closed && !due.isEmpty() && running < (answers ? RENEWALS_AT_ONCE : 1)) {
        Lease lease = due.remove();
        if (lease.isActive()) {
          running++;
          timers.inBackground(() -> finished(lease.renew()));
        }
      }
      if (running == 0) {
        queues.remove(startd);
      }
    }

    private void finished(boolean answered) {
      synchronized (LeaseRenewer.this) {
        running--;
        answers = answered;
        dispatch();
      }
    }
  }

  /** One claim's renewal. Its state is guarded by the renewer; its listener is called outside. */
  public final class Lease {
    private final ClaimId id;
    private final Duration length;
    private final Duration interval;
    private final Consumer<Deadline> renewal;
    private final LeaseListener listener;
    private Runnable cancelRenewal = () -> {};
    private Runnable cancelExpiry = () -> {};
    private boolean stopped;
    private boolean failing;
    private volatile boolean endExpected;
    private volatile boolean canExpire = true;

    private Lease(
        ClaimId id,
        Duration length,
        Duration interval,
        Consumer<Deadline> renewal,
        LeaseListener listener) {
      this.id = id;
      this.length = length;
      this.interval = interval;
      this.renewal = renewal;
      this.listener = listener;
    }

    /** Suppresses {@code gone()} during a release. */
    public void expectEnd(boolean expected) {
      endExpected = expected;
    }

    /** Returns whether renewal was still going on. */
    public boolean stop() {
      synchronized (LeaseRenewer.this) {
        boolean wasActive = isActive();
        stopped = true;
        cancelRenewal.run();
        cancelExpiry.run();
        return wasActive;
      }
    }

    public boolean isActive() {
      synchronized (LeaseRenewer.this) {
        return !stopped && !closed;
      }
    }

    /** Returns whether the startd answered. */
    private boolean renew() {
      long sent = timers.nanoTime();
      try {
        renewal.accept(Deadline.after(length.dividedBy(2)).atMost(LONGEST_ATTEMPT));
      } catch (CodException e) {
        return failed(e);
      } catch (RuntimeException | Error e) {
        // Or this startd's queue would wait for ever for the renewal to finish.
        return failed(
            new CodException(Reason.OUTCOME_UNKNOWN, "The renewal met an unexpected " + e, e));
      }
      boolean recovered;
      synchronized (LeaseRenewer.this) {
        recovered = failing && isActive();
        failing = false;
        watchFrom(sent);
        again(sent + interval.toNanos() - timers.nanoTime());
      }
      if (recovered) {
        tell(() -> listener.recovered(id));
      }
      return true;
    }

    private boolean failed(CodException failure) {
      if (failure.reason() == Reason.CLAIM_NOT_FOUND
          || failure.reason() == Reason.NOT_OWNER
          || failure.reason() == Reason.BATCH_CLAIM) {
        end(failure);
        return true;
      }
      boolean isNew;
      synchronized (LeaseRenewer.this) {
        isNew = !failing && isActive();
        failing = true;
        again(Math.min(length.toNanos() / 10, LONGEST_ATTEMPT.toNanos()));
      }
      if (isNew) {
        tell(() -> listener.unreachable(id, failure));
      }
      return false;
    }

    private void again(long nanos) {
      if (isActive()) {
        cancelRenewal = timers.after(nanos, () -> enqueue(this));
      }
    }

    /** The expiry has a timer of its own, so that silence ends a lease too. */
    private void watchFrom(long renewedAt) {
      cancelExpiry.run();
      if (isActive()) {
        cancelExpiry = timers.after(renewedAt + length.toNanos() - timers.nanoTime(), this::expire);
      }
    }

    private void expire() {
      if (!canExpire) {
        return;
      }
      end(
          new CodException(
              Reason.TIMEOUT,
              "Claim "
                  + id
                  + " could not be renewed for "
                  + length.toSeconds()
                  + " seconds, so its lease has run out."));
    }

    private void end(CodException cause) {
      if (stop() && !endExpected) {
        tell(() -> listener.gone(id, cause));
      }
    }

    private void tell(Runnable call) {
      try {
        call.run();
      } catch (RuntimeException | Error e) {
        // Other claims are renewed on this thread, and must not suffer.
        LOG.warn("A lease listener failed: " + e);
      }
    }
  }
}
