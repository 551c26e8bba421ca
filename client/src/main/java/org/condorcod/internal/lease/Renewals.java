package org.condorcod.internal.lease;

/**
 * A client's automatic renewals. Messages to watchdogs are slower and matter less, so they have
 * queues and threads of their own.
 */
public record Renewals(LeaseRenewer atStartds, LeaseRenewer atWatchdogs) {
  public Renewals() {
    this(new LeaseRenewer(new ExecutorTimers()), new LeaseRenewer(new ExecutorTimers()));
  }

  public void close() {
    atStartds.close();
    atWatchdogs.close();
  }
}
