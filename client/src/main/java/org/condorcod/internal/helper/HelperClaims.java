package org.condorcod.internal.helper;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.pool.ClaimRequester;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.startd.LostReply;
import org.condorcod.internal.startd.StartdDirectory;

/** Takes second claims where they do no harm, and gives them back. Thread-safe. */
public final class HelperClaims {
  /** What a failed or interrupted call spends on the release, before the lease has to do it. */
  private static final Duration LAST_EFFORT = Duration.ofSeconds(2);

  /** Parsed only when it is needed, as every command loads this class. */
  private static final String FREE_SLOT =
      "TARGET.State =!= \"Claimed\" && TARGET.State =!= \"Preempting\""
          + " && (TARGET.NumCODClaims =?= undefined || TARGET.NumCODClaims == 0)";

  private final StartdDirectory startds;
  private final ClaimRequester requester;
  private final BoundedCache<Boolean> cgroupPerSlot = new BoundedCache<>();

  public HelperClaims(StartdDirectory startds, ClaimRequester requester) {
    this.startds = startds;
    this.requester = requester;
  }

  /**
   * Whether a new starter kills the other starters of its slot. With {@code CGROUP_ALL_DAEMONS} it
   * does, since they all get one cgroup, which is emptied first (Starter.cpp).
   */
  public boolean needsFreeSlot(HelperSite site, Deadline deadline) {
    Boolean known = cgroupPerSlot.get(site.claim().startdRun());
    if (known == null) {
      known =
          !site.claim().version().isBefore(23, 10, 0)
              && !site.startd()
                  .setting("CGROUP_ALL_DAEMONS", deadline)
                  .orElse("false")
                  .matches("(?i)false|f|0");
      cgroupPerSlot.put(site.claim().startdRun(), known);
    }
    return known;
  }

  /** Whether a helper job can be had whenever one is needed. */
  public boolean areDependable(HelperSite site, Deadline deadline) {
    return site.obstacle().isEmpty() && !needsFreeSlot(site, deadline);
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
    boolean elsewhere = needsFreeSlot(site, deadline);
    Expr slot = Expr.of(site.claim().claim().slot());
    Expr wanted = Expr.parse("TARGET.Name " + (elsewhere ? "!= " : "== ") + slot);
    if (site.claim().isOnDynamicSlot() && !elsewhere && !slotExists(site, deadline)) {
      wanted = Expr.parse("TARGET.PartitionableSlot =?= true");
    }
    Grant grant;
    try {
      Expr requirements = elsewhere ? wanted.and(Expr.parse(FREE_SLOT)) : wanted;
      grant = requester.send(site.startd(), requirements, Optional.of(HelperClaim.LEASE), deadline);
    } catch (CodException e) {
      if (e.daemonMessage().isEmpty()) {
        throw e.withNote("That was a second claim, for a helper job. The job is as it was.");
      }
      throw site.cannotHelp(
          elsewhere
              ? "with CGROUP_ALL_DAEMONS it needs a free slot, and there is none"
              : "the startd refused a second claim: " + e.daemonMessage().get());
    }
    ClassAd granted = grant.toAd();
    ClaimLocator locator = ClaimLocator.at(startds, grant.startd(), grant.id());
    String name = granted.string("Name").orElse("");
    claims.add(new HelperClaim(site.startd(), locator, name, site.claim().version()));
    // The startd matches requests against an ad that may be out of date.
    if (elsewhere && granted.integer("NumCODClaims").orElse(1) > 1) {
      throw site.cannotHelp("with CGROUP_ALL_DAEMONS it needs a free slot, and there is none");
    }
  }

  private static boolean slotExists(HelperSite site, Deadline deadline) {
    Expr named = Expr.parse("Name == " + Expr.of(site.claim().claim().slot()));
    return !site.startd().slots(SlotQuery.of(named, "Name"), deadline).isEmpty();
  }
}
