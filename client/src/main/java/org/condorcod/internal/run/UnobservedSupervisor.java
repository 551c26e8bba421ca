package org.condorcod.internal.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.LongSupplier;
import org.condorcod.Signal;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** Follows a program of which only the startd can tell us anything: whether it still runs. */
final class UnobservedSupervisor implements Supervisor {
  private static final Log LOG = Log.of(UnobservedSupervisor.class);
  private static final Duration PAUSE = Duration.ofMillis(200);

  private final JobClaim claim;
  private final Countdown timeLimit;
  private final List<CodException> failures = new ArrayList<>();
  private volatile @Nullable Vacate wantedStop;

  UnobservedSupervisor(JobClaim claim, Optional<Duration> limit, LongSupplier nanoTime) {
    this.claim = claim;
    timeLimit = new Countdown(nanoTime);
    limit.ifPresent(timeLimit::start);
  }

  @Override
  public Optional<Duration> step() {
    try {
      if (!claim.hasJob()) {
        return Optional.empty();
      }
      claim.loss().ifPresent(this::abandon);
      if (wantedStop == null && timeLimit.isOver()) {
        failures.add(Failures.timeLimit());
        stop(Vacate.GRACEFUL);
      }
      Vacate wanted = wantedStop;
      if (wanted != null) {
        claim.endJob(wanted);
        return Optional.empty();
      }
    } catch (CodException e) {
      // The lease decides when an outage has lasted too long.
      if (!Failures.mayPass(e) || wantedStop != null || claim.loss().isPresent()) {
        failures.add(e);
        return Optional.empty();
      }
    }
    return Optional.of(PAUSE);
  }

  @Override
  public synchronized void stop(Vacate how) {
    wantedStop = wantedStop == Vacate.FAST ? Vacate.FAST : how;
  }

  @Override
  public void signal(Signal signal) {
    switch (signal) {
      case TERM -> stop(Vacate.GRACEFUL);
      case KILL -> stop(Vacate.FAST);
      default -> LOG.warn("Cannot send " + signal + " to a job whose starter serves us no files.");
    }
  }

  @Override
  public void abandon(CodException why) {
    failures.add(why);
    stop(Vacate.FAST);
  }

  @Override
  public OptionalInt exitStatus() {
    return OptionalInt.empty();
  }

  @Override
  public List<CodException> failures() {
    return failures;
  }
}
