package org.condorcod;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.wire.Deadline;

/** Waits for a claim to reach a state. It goes by the job, where the startd's books are wrong. */
final class StateWatch {
  private final Context context;
  private final ClaimFinder finder;
  private final Set<ClaimState> wanted;
  private ClaimState state = ClaimState.UNKNOWN;

  private StateWatch(Context context, ClaimFinder finder, Set<ClaimState> wanted) {
    this.context = context;
    this.finder = finder;
    this.wanted = wanted;
  }

  static ClaimState await(
      Context context, ClaimFinder finder, Set<ClaimState> wanted, Duration timeout) {
    if (wanted.isEmpty()) {
      throw new CodException(Reason.INVALID_ARGUMENT, "Name at least one state to wait for.");
    }
    Deadline deadline = Deadline.after(timeout);
    StateWatch watch = new StateWatch(context, finder, wanted);
    if (!Polling.until(deadline, () -> watch.hasArrived(deadline))) {
      throw finder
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

  private boolean hasArrived(Deadline deadline) {
    Deadline turn = deadline.atMost(context.timeout());
    try {
      Optional<Sighting> seen = finder.look(turn);
      state = seen.isEmpty() ? ClaimState.GONE : trueState(seen.get(), turn);
    } catch (CodException e) {
      if (e.reason() == Reason.TIMEOUT && deadline.expired() && state != ClaimState.UNKNOWN) {
        return false;
      }
      throw e;
    }
    if (state == ClaimState.GONE && !wanted.contains(state)) {
      throw finder.notFound(null, turn);
    }
    return wanted.contains(state);
  }

  private ClaimState trueState(Sighting seen, Deadline turn) {
    ClaimState booked = seen.claim().isFalselyIdle() ? ClaimState.RUNNING : seen.state();
    boolean matters = wanted.contains(ClaimState.RUNNING) != wanted.contains(ClaimState.SUSPENDED);
    if (!matters
        || !context.signalJobs()
        || seen.kind() == ClaimKind.BATCH
        || !seen.claim().hasJob()
        || Obedience.isEvident(seen)) {
      return booked;
    }
    try {
      Startd startd = finder.startd(turn);
      if (Obedience.test(context, startd, seen, turn)) {
        return booked;
      }
      return new Signaller(context, finder, seen, turn).isStopped()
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
