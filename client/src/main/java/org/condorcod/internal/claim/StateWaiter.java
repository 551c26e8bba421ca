package org.condorcod.internal.claim;

import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimState;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;

/** Follows a claim's state by polling. It takes no claim, and sends no command. */
final class StateWaiter {
  private final ClaimLocator locator;
  private final CallSettings settings;
  private ClaimState state = ClaimState.UNKNOWN;

  StateWaiter(ClaimLocator locator, CallSettings settings) {
    this.locator = locator;
    this.settings = settings;
  }

  ClaimState await(Set<ClaimState> wanted, Duration timeout) {
    if (wanted.isEmpty()) {
      throw new CodException(Reason.INVALID_ARGUMENT, "Name at least one state to wait for.");
    }
    Deadline deadline = Deadline.after(timeout);
    if (!Polling.until(deadline, () -> isIn(wanted, deadline))) {
      throw locator
          .startd(deadline)
          .failure(
              Reason.TIMEOUT,
              "The claim is still "
                  + state
                  + ", and did not become "
                  + new TreeSet<>(wanted)
                      .stream().map(String::valueOf).collect(Collectors.joining(" or "))
                  + " in time. Wait again, or allow a longer timeout.");
    }
    return state;
  }

  /** Tells the listener of the claim now, and of each change, until the claim is gone. */
  void watch(Consumer<ClaimInfo> listener) {
    ClaimInfo shown = locator.find(settings.deadline()).claim();
    listener.accept(shown);
    while (shown.state() != ClaimState.GONE) {
      shown = nextChange(shown);
      listener.accept(shown);
    }
  }

  private ClaimInfo nextChange(ClaimInfo before) {
    for (long pause = 50; ; pause = Math.min(2 * pause, 1000)) {
      Polling.sleep(Duration.ofMillis(pause));
      ClaimInfo now = locator.query(settings.deadline()).map(ClaimSnapshot::claim).orElse(null);
      if (now == null) {
        return ClaimInfo.of(
                before.id(),
                before.slot(),
                before.owner(),
                ClaimState.GONE,
                before.since(),
                before.age())
            .withStartd(before.startd());
      } else if (now.state() != before.state()
          || !now.since().equals(before.since())
          || !now.jobId().equals(before.jobId())
          || !now.jobKeyword().equals(before.jobKeyword())) {
        return now;
      }
    }
  }

  private boolean isIn(Set<ClaimState> wanted, Deadline deadline) {
    Deadline turn = deadline.atMost(settings.timeout());
    try {
      state = locator.query(turn).map(ClaimSnapshot::state).orElse(ClaimState.GONE);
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
}
