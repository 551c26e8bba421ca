package org.condorcod.internal.control;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.condorcod.ClaimState;
import org.condorcod.Job;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.wire.Deadline;

/**
 * Signals a job that its startd cannot, by running {@code signal-job.sh} on a second claim.
 *
 * <p>A COD job returns no status and no output, so the script answers by how long it takes: at once
 * for "no", after a pause for "yes", and after a far longer one for "cannot". A dry run first shows
 * how long "at once" is on this machine and link.
 */
public record JobSignaller(
    SecondClaim.Source context,
    CallSettings settings,
    ClaimLocator locator,
    ClaimSnapshot seen,
    Deadline deadline) {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(300);
  private static final Duration LONGER_BY = Duration.ofSeconds(2);

  private static final String OUT_OF_REACH =
      "the job's processes are hidden from a second job (hidepid, a PID namespace or a container),"
          + " or belong to another account";

  public void suspend() {
    if (!ask("stop")) {
      throw wrongState("Claim is already suspended", "Cannot suspend an inactive claim");
    }
  }

  public void resume() {
    // Another client's suspend is in the startd's books, though it never reached the job.
    if (!ask("continue") && (seen.state() != ClaimState.SUSPENDED || !jobIsAlive())) {
      throw wrongState("Claim is already running", "Cannot resume an inactive claim");
    }
  }

  public boolean isStopped() {
    return ask("inspect");
  }

  /** Returns once the startd has seen the job end. */
  public void end(Vacate how) {
    SecondClaim.beside(
        context,
        startd(),
        seen,
        deadline,
        second -> {
          Duration grace = how == Vacate.FAST ? Duration.ZERO : settings.graceWithin(deadline);
          return second.time(script("end", second, Duration.ZERO, Duration.ZERO, grace));
        });
    Polling.until(deadline.half().atMost(LONGER_BY), () -> !jobIsAlive());
    if (jobIsAlive()) {
      throw SecondClaim.cannot(startd(), OUT_OF_REACH);
    }
  }

  private boolean ask(String action) {
    return SecondClaim.beside(context, startd(), seen, deadline, second -> ask(action, second));
  }

  private boolean ask(String action, SecondClaim second) {
    Duration dryRun =
        second.time(script("find", second, Duration.ZERO, Duration.ZERO, Duration.ZERO));
    Duration pause = dryRun.multipliedBy(3);
    pause = pause.compareTo(SHORTEST_PAUSE) < 0 ? SHORTEST_PAUSE : pause;
    Duration refusal = pause.multipliedBy(2).plus(LONGER_BY);
    Duration took = second.time(script(action, second, pause, refusal, Duration.ZERO));
    if (took.compareTo(refusal) >= 0) {
      throw SecondClaim.cannot(startd(), OUT_OF_REACH);
    }
    // A script that never ran also ends at once.
    if (took.compareTo(pause) < 0 && second.time(SecondClaim.nap(pause)).compareTo(pause) < 0) {
      throw SecondClaim.cannot(startd(), SecondClaim.NO_SHELL);
    }
    return took.compareTo(pause) >= 0;
  }

  private Job script(
      String action, SecondClaim second, Duration pause, Duration refusal, Duration grace) {
    List<String> arguments =
        List.of(
            action,
            Long.toString(locator.id().sequence()),
            Long.toString(second.sequence()),
            SecondClaim.seconds(pause),
            SecondClaim.seconds(refusal),
            Long.toString(grace.toMillis() / 10));
    return ScriptJob.of("signal-job.sh", arguments, Map.of()).build();
  }

  private boolean jobIsAlive() {
    try {
      return locator.hasJob(deadline);
    } catch (CodException e) {
      throw SecondClaim.afterSignal(e);
    }
  }

  /** In a sound startd's words, which scripts may look for. */
  private CodException wrongState(String withJob, String withoutJob) {
    return startd().failure(Reason.WRONG_STATE, jobIsAlive() ? withJob : withoutJob);
  }

  private StartdClient startd() {
    return locator.startd(deadline);
  }
}
