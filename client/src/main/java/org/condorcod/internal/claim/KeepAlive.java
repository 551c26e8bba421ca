package org.condorcod.internal.claim;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.condorcod.LeaseListener;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.lease.LeaseRenewer;
import org.condorcod.internal.lease.Renewals;
import org.condorcod.internal.startd.ClaimLocator;
import org.jspecify.annotations.Nullable;

/** The automatic renewal of one claim, at its startd and at its job's watchdog. Thread-safe. */
final class KeepAlive {
  private final Renewals renewals;
  private final ClaimLocator locator;
  private final Function<Deadline, CodClaimCommands> commands;
  private @Nullable Running running;

  /** A program that we run tells its own watchdog. */
  volatile boolean programRuns;

  private record Running(
      LeaseRenewer.Lease renewal, Optional<LeaseRenewer.Lease> telling, LeaseListener listener) {}

  KeepAlive(
      Renewals renewals, ClaimLocator locator, Function<Deadline, CodClaimCommands> commands) {
    this.renewals = renewals;
    this.locator = locator;
    this.commands = commands;
  }

  synchronized void start(Duration length, LeaseListener listener) {
    stop();
    LeaseRenewer.Lease renewal =
        renewals
            .atStartds()
            .keep(locator.id(), length, by -> commands.apply(by).renewClaim(), listener);
    Optional<LeaseRenewer.Lease> telling =
        locator.needsNoWatchdog()
            ? Optional.empty()
            : Optional.of(
                renewals
                    .atWatchdogs()
                    .keepTrying(locator.id(), length, by -> tellWatchdog(renewal, by)));
    running = new Running(renewal, telling, listener);
  }

  /** Goes on with another length, if renewal is going on. */
  synchronized void follow(Duration length) {
    if (running != null && running.renewal().isActive()) {
      start(length, running.listener());
    }
  }

  /** Keeps the listener from hearing of a release. */
  synchronized void expectEnd(boolean expected) {
    if (running != null) {
      running.renewal().expectEnd(expected);
    }
  }

  synchronized void stop() {
    if (running != null) {
      running.renewal().stop();
      running.telling().ifPresent(LeaseRenewer.Lease::stop);
      running = null;
    }
  }

  private void tellWatchdog(LeaseRenewer.Lease renewal, Deadline deadline) {
    if (!renewal.isActive()) {
      throw new CodException(Reason.CLAIM_NOT_FOUND, "The claim is no longer renewed.");
    } else if (!programRuns) {
      commands.apply(deadline).tellWatchdog();
    }
  }
}
