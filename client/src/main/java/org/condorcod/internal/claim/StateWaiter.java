package org.condorcod.internal.claim;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.condorcod.ClaimKind;
import org.condorcod.ClaimState;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.control.JobControl;
import org.condorcod.internal.control.JobControlCheck;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.ClaimStatus;
import org.condorcod.internal.wire.Deadline;

/** Waits for a claim to reach a state. It goes by the job, where the startd's books are wrong. */
final class StateWaiter {
  private final JobControl control;
  private final CallSettings settings;
  private final ClaimLocator locator;
  private final Set<ClaimState> wanted;
  private ClaimState state = ClaimState.UNKNOWN;

  private StateWaiter(
      ClaimLocator locator, JobControl control, CallSettings settings, Set<ClaimState> wanted) {
    this.control = control;
    this.settings = settings;
    this.locator = locator;
    this.wanted = wanted;
  }

  static ClaimState await(
      ClaimLocator locator,
      JobControl control,
      CallSettings settings,
      Set<ClaimState> wanted,
      Duration timeout) {
    if (wanted.isEmpty()) {
      throw new CodException(Reason.INVALID_ARGUMENT, "Name at least one state to wait for.");
    }
    Deadline deadline = Deadline.after(timeout);
    StateWaiter watch = new StateWaiter(locator, control, settings, wanted);
    if (!Polling.until(deadline, () -> watch.hasArrived(deadline))) {
      throw locator
          .startd(deadline)
          .failure(
              Reason.TIMEOUT,
              "The claim is still "
                  + watch.state
                  + ", and did not become "
                  + new TreeSet<>(wanted)
                      .stream().map(String::valueOf).collect(Collectors.joining(" or "))
                  + " in time. Wait again, or allow a longer timeout.");
    }
    return watch.state;
  }

  /** Tells the listener of the claim now, and of each change, until the claim is gone. */
  static void watch(ClaimLocator locator, CallSettings settings, Consumer<ClaimStatus> listener) {
    ClaimStatus shown = locator.find(settings.deadline()).claim();
    listener.accept(shown);
    while (shown.state() != ClaimState.GONE) {
      shown = nextChange(locator, settings, shown);
      listener.accept(shown);
    }
  }

  private static ClaimStatus nextChange(
      ClaimLocator locator, CallSettings settings, ClaimStatus before) {
    for (long pause = 50; ; pause = Math.min(2 * pause, 1000)) {
      Polling.sleep(Duration.ofMillis(pause));
      Optional<ClaimStatus> now = locator.query(settings.deadline()).map(ClaimSnapshot::claim);
      if (now.isEmpty()) {
        return before.withState(ClaimState.GONE).withJob(Optional.empty());
      } else if (now.get().state() != before.state()
          || !now.get().since().equals(before.since())
          || !now.get().job().equals(before.job())) {
        return now.get();
      }
    }
  }

  private boolean hasArrived(Deadline deadline) {
    Deadline turn = deadline.atMost(settings.timeout());
    try {
      Optional<ClaimSnapshot> seen = locator.query(turn);
      state = seen.isEmpty() ? ClaimState.GONE : trueState(seen.get(), turn);
    } catch (CodException e) {
      if (e.reason() == Reason.TIMEOUT && deadline.expired() && state != ClaimState.UNKNOWN) {
        return false;
      }
      throw e;
    }
    if (state == ClaimState.GONE && !wanted.contains(state)) {
      throw locator.notFound(null, turn);
    }
    return wanted.contains(state);
  }

  private ClaimState trueState(ClaimSnapshot seen, Deadline turn) {
    ClaimState booked = seen.claim().isFalselyIdle() ? ClaimState.RUNNING : seen.state();
    boolean matters = wanted.contains(ClaimState.RUNNING) != wanted.contains(ClaimState.SUSPENDED);
    if (!matters
        || !settings.signalJobs()
        || seen.kind() == ClaimKind.BATCH
        || !seen.claim().hasJob()
        || JobControlCheck.isEvident(seen)) {
      return booked;
    }
    try {
      if (control.isSupported(locator, seen, settings, turn)) {
        return booked;
      }
      return control.signaller(locator, seen, settings, turn).isStopped()
          ? ClaimState.SUSPENDED
          : ClaimState.RUNNING;
    } catch (CodException e) {
      if (e.reason() == Reason.JOB_CONTROL_FAILED) {
        return booked;
      }
      state = booked;
      throw e;
    }
  }
}
