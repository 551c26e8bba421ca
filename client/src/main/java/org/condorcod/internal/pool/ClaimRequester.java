package org.condorcod.internal.pool;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimRequest;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.startd.LostReply;
import org.condorcod.internal.startd.SlotUse;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.startd.StartdDirectory;
import org.condorcod.internal.text.UserNames;

/** Asks startds for claims, one claim at a time. Thread-safe. */
public final class ClaimRequester {
  private static final String NOT_DYNAMIC = "TARGET.DynamicSlot =!= true";

  private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(4);

  private final StartdDirectory startds;

  /** The public ids of the claims that this client was granted lately. */
  private final BoundedCache<Boolean> granted = new BoundedCache<>();

  public ClaimRequester(StartdDirectory startds) {
    this.startds = startds;
  }

  /**
   * Fails if that startd's machine cannot be reached within seconds. A slow startd is no failure.
   */
  void requireReachable(Located startd, Deadline deadline) {
    try {
      startds.client(startd.address()).user(deadline.atMost(TIME_TO_CONNECT));
    } catch (CodException e) {
      if (e.reason() == Reason.UNREACHABLE || e.reason() == Reason.CANCELLED) {
        throw e;
      }
    }
  }

  /**
   * A claim on that startd. Where a job would kill the others on its slot, it is on a free slot if
   * one matches.
   *
   * @param hasAlternative whether to fail if none does, so that another startd can be asked
   */
  public Grant requestFrom(
      Located where, ClaimRequest request, boolean hasAlternative, Deadline deadline) {
    Grant grant = whereSafe(where, request, hasAlternative, deadline).withCpus(request.cpus());
    boolean labels =
        CoreLabel.isUseful(grant)
            && !endangersOthers(startds.client(where.address()), grant, deadline);
    return labels ? CoreLabel.put(startds, grant, deadline) : grant;
  }

  private Grant whereSafe(
      Located where, ClaimRequest request, boolean hasAlternative, Deadline deadline) {
    Expr wanted = SlotSurvey.constraintOf(request);
    Expr requirements = where.isAnySlot() ? wanted : wanted.and(where.slots());
    StartdClient startd = startds.client(where.address());
    Grant grant = preferringLastingSlots(startd, requirements, request.lease(), deadline);
    if (!endangersOthers(startd, grant, deadline)) {
      return grant;
    }
    giveBack(grant, deadline);
    for (Expr slot : SlotUse.freeSlots(startd, requirements, deadline)) {
      grant = send(startd, slot, request.lease(), deadline);
      if (!endangersOthers(startd, grant, deadline)) {
        return grant;
      }
      giveBack(grant, deadline);
    }
    if (hasAlternative) {
      throw startd.failure(
          Reason.NO_MATCHING_SLOT,
          "No matching slot is free, and with CGROUP_ALL_DAEMONS a job needs one to itself.");
    }
    return preferringLastingSlots(startd, requirements, request.lease(), deadline);
  }

  /** A dynamic slot goes when its batch job ends, and takes its COD claims with it. */
  private Grant preferringLastingSlots(
      StartdClient startd, Expr requirements, Optional<Duration> lease, Deadline deadline) {
    try {
      return send(startd, requirements.and(Expr.parse(NOT_DYNAMIC)), lease, deadline);
    } catch (CodException e) {
      // Requirements that are just within a limit have no room for our clause.
      if (e.reason() != Reason.NO_MATCHING_SLOT && e.reason() != Reason.LIMIT_EXCEEDED) {
        throw e;
      }
      return send(startd, requirements, lease, deadline);
    }
  }

  private boolean endangersOthers(StartdClient startd, Grant grant, Deadline deadline) {
    try {
      return grant.isShared()
          && startds
              .settings(startd, grant.id(), grant.toAd(), deadline.half())
              .startersKillEachOther();
    } catch (CodException e) {
      return false; // The claim must reach its caller, and an activation checks again.
    }
  }

  /** Releases a claim that was just granted, on an interrupted thread too. */
  void giveBack(Grant grant, Deadline deadline) {
    StartdClient startd = startds.client(grant.startd());
    try {
      Interrupts.deferring(
          interrupted ->
              startd.call(CaCommand.CA_RELEASE_CLAIM.on(grant.id(), Vacate.FAST), deadline));
    } catch (CodException e) {
      String id = grant.id().toString();
      throw new CodException(
              Reason.OUTCOME_UNKNOWN,
              "Cannot give back " + id + ", whose slot is in use: " + e.getMessage(),
              e)
          .withClaimsLeft(List.of(id));
    }
  }

  /** Sends one request, with exactly these requirements. */
  public Grant send(
      StartdClient startd, Expr requirements, Optional<Duration> lease, Deadline deadline) {
    ClassAd.Builder ad =
        ClassAd.builder().set("ClaimType", "COD").set("Requirements", requirements);
    lease.ifPresent(length -> ad.set("JobLeaseDuration", length.toSeconds()));
    long sent = System.nanoTime();
    try {
      ClassAd reply = startd.call(CaCommand.CA_REQUEST_CLAIM.with(ad), LostReply.cutOff(deadline));
      ClaimId id = idIn(reply);
      granted.put(id.toString(), true);
      return Grant.of(startd.address(), id, lease, reply);
    } catch (CodException e) {
      LostReply lost = LostReply.orRethrow(e, startd, CaCommand.CA_REQUEST_CLAIM);
      List<String> newClaims =
          lost.query(deadline, List.of(), within -> newClaimsSince(sent, startd, within));
      throw explain(lost, newClaims, lease.isPresent());
    }
  }

  private static ClaimId idIn(ClassAd grant) {
    try {
      return ClaimId.parse(grant.string("ClaimId").orElse(""));
    } catch (CodException e) {
      var unreadable =
          new CodException(
              Reason.PROTOCOL_ERROR, "The grant's id is unreadable. " + e.getMessage());
      throw new CodException(Reason.OUTCOME_UNKNOWN, unreadable.getMessage(), unreadable);
    }
  }

  /**
   * Nothing in a claim tells which request made it. So a new claim of this user is named, but not
   * taken or released: another process of the same user may hold it.
   */
  private static CodException explain(LostReply lost, List<String> newClaims, boolean hasLease) {
    if (newClaims.isEmpty() && lost.timedOut()) {
      return lost.unknown(
          "The startd shows no new claim of yours, but the request may still be on its way."
              + " List the startd's claims to see whether it makes one.");
    } else if (newClaims.isEmpty()) {
      return lost.withoutEffect("The startd shows no new claim of yours. Request again.");
    }
    String advice =
        hasLease
            ? "Its lease will free it; or release it, if no other process of yours holds it."
            : "Release it by that id, if no other process of yours holds it.";
    return lost.unknown("It may have made " + String.join(" or ", newClaims) + "\n" + advice)
        .withClaimsLeft(newClaims);
  }

  private List<String> newClaimsSince(long sent, StartdClient startd, Deadline deadline) {
    List<ClaimInfo> claims = new ArrayList<>();
    for (ClaimSnapshot seen :
        ClaimLister.claimsOf(startd, Located.at(startd.address()), deadline)) {
      if (!seen.isHelper()) {
        claims.add(seen.claim());
      }
    }
    // The startd's times are in whole seconds.
    Duration oldest = Duration.ofNanos(System.nanoTime() - sent).plusSeconds(1);
    claims.removeIf(
        claim ->
            claim.hasJob()
                || claim.age().compareTo(oldest) > 0
                || granted.get(claim.id().toString()) != null);
    List<String> ids = new ArrayList<>();
    String me = claims.isEmpty() ? "" : UserNames.withoutDomain(startd.user(deadline));
    for (ClaimInfo claim : claims) {
      if (me.isEmpty() || claim.owner().equals(me)) {
        ids.add(claim.id().toString());
      }
    }
    return ids;
  }
}
