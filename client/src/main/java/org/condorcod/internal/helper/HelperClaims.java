package org.condorcod.internal.helper;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import org.condorcod.Vacate;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.pool.ClaimRequester;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.startd.LostReply;
import org.condorcod.internal.startd.SlotUse;
import org.condorcod.internal.startd.StartdDirectory;
import org.condorcod.internal.startd.StartdSettings;

/** Takes second claims where they do no harm, and gives them back. Thread-safe. */
public final class HelperClaims {
  /** What a failed or interrupted call spends on the release, before the lease has to do it. */
  private static final Duration LAST_EFFORT = Duration.ofSeconds(2);

  /** A stand-in looks at its job ten times a second. */
  private static final Duration TIME_TO_END = Duration.ofSeconds(5);

  private static final String NO_FREE_SLOT =
      "with CGROUP_ALL_DAEMONS it needs a free slot, and there is none";

  private final StartdDirectory startds;
  private final ClaimRequester requester;

  public HelperClaims(StartdDirectory startds, ClaimRequester requester) {
    this.startds = startds;
    this.requester = requester;
  }

  public StartdSettings settings(HelperSite site, Deadline deadline) {
    return startds.settings(site.startd(), site.id(), site.claim().slot(), deadline);
  }

  /** Whether a helper job can be had whenever one is needed, and can reach another job. */
  public boolean areDependable(HelperSite site, Deadline deadline) {
    StartdSettings settings = settings(site, deadline);
    return site.obstacle().isEmpty()
        && !settings.startersKillEachOther()
        && !settings.hasThickVolumes();
  }

  /** The failure of a helper job that has left the job as it was. */
  public CodException outOfReach(HelperSite site, Deadline deadline) {
    return site.cannotHelp(
        settings(site, deadline)
            .separationOfJobs()
            .orElse(
                "it did not reach the job's processes. They may be hidden from other jobs, or belong to another account"));
  }

  /** The failure of a helper job that ended before it could answer. */
  public CodException noAnswer(HelperSite site, Deadline deadline) {
    return site.cannotHelp(
        settings(site, deadline)
            .lackOfRoom()
            .orElse(
                "it ended with no answer. It needs /bin/sh, and room on the execute disk, which may be full;"
                    + " StarterLog.cod there tells more"));
  }

  /**
   * Releases a claim that was left to its job, once that has ended. If the job goes on, so does the
   * claim: they go together.
   */
  public void releaseOnceIdle(HelperSite site, ClaimId id, Deadline deadline) {
    ClaimLocator locator = ClaimLocator.at(startds, site.startd().address(), id);
    try {
      if (Polling.until(deadline.half().atMost(TIME_TO_END), () -> !locator.hasJob(deadline))) {
        site.startd().call(CaCommand.CA_RELEASE_CLAIM.on(id, Vacate.FAST), deadline);
      }
    } catch (CodException e) {
      if (e.reason() != Reason.CLAIM_NOT_FOUND) {
        throw afterHelperStarted(site, e).withClaimsLeft(List.of(id.toString()));
      }
    }
  }

  /** As {@link #with(HelperSite, int, Deadline, BiFunction)}, with one claim. */
  public <T> T with(HelperSite site, Deadline deadline, BiFunction<HelperClaim, Deadline, T> work) {
    return with(site, 1, deadline, (claims, within) -> work.apply(claims.get(0), within));
  }

  /**
   * Takes the claims, does the work on them and releases them, all within the deadline. A failure
   * names the claims that stay, and is {@code OUTCOME_UNKNOWN} if a helper may have acted.
   *
   * @param work is given a deadline that leaves time for the release
   */
  <T> T with(
      HelperSite site,
      int count,
      Deadline deadline,
      BiFunction<List<HelperClaim>, Deadline, T> work) {
    List<HelperClaim> claims = new CopyOnWriteArrayList<>();
    Deadline within = LostReply.cutOff(deadline);
    T result;
    try {
      while (claims.size() < count) {
        request(site, claims, within);
      }
      result = work.apply(claims, within);
    } catch (CodException e) {
      List<String> left = new ArrayList<>(e.claimsLeft());
      left.addAll(release(claims, deadline.atMost(LAST_EFFORT)));
      boolean used = claims.stream().anyMatch(HelperClaim::wasUsed);
      throw (used ? afterHelperStarted(site, e) : e).withClaimsLeft(left);
    }
    release(claims, deadline);
    return result;
  }

  /** Changes a failure that would say that the job is as it was: a helper may have reached it. */
  public static CodException afterHelperStarted(HelperSite site, CodException failure) {
    return switch (failure.reason()) {
      case CONNECTION_LOST, UNREACHABLE, TIMEOUT ->
          site.startd()
              .here(
                  new CodException(
                      Reason.OUTCOME_UNKNOWN,
                      failure.getMessage()
                          + "\nThe command may have reached the job of claim "
                          + site.id()
                          + ". Send it again to be sure.",
                      failure));
      default -> failure;
    };
  }

  private static List<String> release(List<HelperClaim> claims, Deadline deadline) {
    List<String> left = new ArrayList<>();
    for (HelperClaim claim : claims) {
      if (!claim.release(deadline)) {
        left.add(claim.id().toString());
      }
    }
    return left;
  }

  /** Adds a claim to the list: on the job's own slot, so that no other batch job is suspended. */
  private void request(HelperSite site, List<HelperClaim> claims, Deadline deadline) {
    if (site.obstacle().isPresent()) {
      throw site.cannotHelp(site.obstacle().get());
    }
    boolean needsFreeSlot = settings(site, deadline).startersKillEachOther();
    Expr wanted = SlotUse.named(site.claim().claim().slot());
    if (needsFreeSlot) {
      wanted =
          SlotUse.freeSlots(site.startd(), Expr.of(true), deadline).stream()
              .findFirst()
              .orElseThrow(() -> site.cannotHelp(NO_FREE_SLOT));
    } else if (site.claim().isOnDynamicSlot() && !slotExists(site, deadline)) {
      wanted = Expr.parse("TARGET.PartitionableSlot =?= true");
    }
    Grant grant;
    try {
      grant = requester.send(site.startd(), wanted, Optional.of(HelperClaim.LEASE), deadline);
    } catch (CodException e) {
      if (e.daemonMessage().isEmpty()) {
        throw e.withNote("That was a second claim, for a helper job. The job is as it was.");
      }
      throw site.cannotHelp("the startd refused a second claim: " + e.daemonMessage().get());
    }
    ClaimLocator locator = ClaimLocator.at(startds, grant.startd(), grant.id());
    String name = grant.toAd().string("Name").orElse("");
    claims.add(new HelperClaim(site.startd(), locator, name, site.claim().version()));
    if (needsFreeSlot && grant.isShared()) {
      throw site.cannotHelp(NO_FREE_SLOT);
    }
  }

  private static boolean slotExists(HelperSite site, Deadline deadline) {
    Expr named = SlotUse.named(site.claim().claim().slot());
    return !site.startd().slots(SlotQuery.of(named, "Name"), deadline).isEmpty();
  }
}
