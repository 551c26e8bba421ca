package org.condorcod.internal.control;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.ClaimStatus;
import org.condorcod.internal.startd.CondorVersion;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Whether a startd passes commands on to a COD job. From 8.9.12 to 25.14 it does not: it forgets
 * the job's starter on launching it (cod_mgr.cpp). A later version is not guessed at, but probed.
 */
public final class JobControlCheck {

  private static final int PROBES = 3;

  /** The result for each run of a startd that was probed. */
  private final BoundedCache<Boolean> probed = new BoundedCache<>();

  /** Whether the startd obeys, as far as its slot's ad tells; empty if only a probe can. */
  public static Optional<Boolean> advertisedSupport(ClassAd slot) {
    CondorVersion version = CondorVersion.parse(slot.string("CondorVersion").orElse(""));
    if (slot.bool(ClaimSnapshot.JOB_CONTROL_ATTRIBUTE).isPresent() || version.isBefore(25, 15, 0)) {
      return Optional.of(
          slot.bool(ClaimSnapshot.JOB_CONTROL_ATTRIBUTE).orElse(version.isBefore(8, 9, 12)));
    }
    return Optional.empty();
  }

  /** Whether the slot's ad is enough to show that the startd obeys. */
  public static boolean isEvident(ClaimSnapshot seen) {
    return seen.claim().isEnding() || advertisedSupport(seen.slot()).orElse(false);
  }

  /** Whether a startd obeys, for which that is not evident. */
  boolean isSupported(
      SecondClaim.Source context, StartdClient startd, ClaimSnapshot seen, Deadline deadline) {
    if (seen.claim().isFalselyIdle() || advertisedSupport(seen.slot()).isPresent()) {
      return false;
    }
    String run = startd.address() + "#" + seen.claim().id().birthdate();
    Boolean obeys = probed.get(run);
    if (obeys == null) {
      obeys = probe(context, startd, seen, deadline);
      probed.put(run, obeys);
    }
    return obeys;
  }

  /**
   * Suspends and resumes a job of our own. A faulty startd then calls its claim Idle, which is
   * harmless here: the job has no keyword, ends within moments, and the claim is released.
   */
  static boolean probe(
      SecondClaim.Source context, StartdClient startd, ClaimSnapshot seen, Deadline deadline) {
    return SecondClaim.beside(context, startd, seen, deadline, second -> probe(startd, second));
  }

  private static boolean probe(StartdClient startd, SecondClaim second) {
    Duration nap = Duration.ofMillis(250);
    for (int i = 0; i < PROBES; i++, nap = nap.multipliedBy(4)) {
      second.start(SecondClaim.nap(nap));
      Boolean obeys = verdict(second);
      second.awaitEnd();
      if (obeys != null) {
        return obeys;
      }
    }
    throw SecondClaim.cannot(startd, SecondClaim.NO_SHELL);
  }

  /** Null if the job ended too soon to tell. */
  private static @Nullable Boolean verdict(SecondClaim second) {
    try {
      second.send(CaCommand.CA_SUSPEND_CLAIM);
      second.send(CaCommand.CA_RESUME_CLAIM);
    } catch (CodException e) {
      if (e.reason() == Reason.WRONG_STATE) {
        return null;
      }
      throw e;
    }
    return second.look().filter(ClaimStatus::hasJob).map(c -> !c.isFalselyIdle()).orElse(null);
  }
}
