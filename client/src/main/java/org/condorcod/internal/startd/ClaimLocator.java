package org.condorcod.internal.startd;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.ClaimKind;
import org.condorcod.ClaimState;
import org.condorcod.Target;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.locate.SlotQuery;
import org.jspecify.annotations.Nullable;

/** Finds one claim's startd, and the claim in its ads, from as much of the id as the user has. */
public final class ClaimLocator {
  /** So soon after its grant, a claim is taken to be idle still. That saves a query. */
  private static final long FRESH_NANOS = 1_000_000_000L;

  private static final String SLOT_ATTRIBUTES =
      "Name MyCurrentTime CondorVersion OpSys PublicClaimId State Activity EnteredCurrentActivity"
          + " RemoteUser JobId DynamicSlot MyAddress CODClaims "
          + ClaimSnapshot.JOB_CONTROL_ATTRIBUTE;

  private final StartdDirectory startds;
  private final @Nullable Target target;
  private final long created = System.nanoTime();
  private volatile ClaimId id;
  private volatile @Nullable StartdClient startd;
  private volatile @Nullable ClaimKind kind;
  private volatile int cpus = 1;
  private volatile boolean untouched;
  private volatile boolean startdControlsJobs;

  public ClaimLocator(StartdDirectory startds, ClaimId id, @Nullable Target target) {
    this.startds = startds;
    this.id = id;
    this.target = target;
  }

  /** For a COD claim whose id comes from that startd itself. */
  public static ClaimLocator at(StartdDirectory startds, DaemonAddress startd, ClaimId id) {
    ClaimLocator locator = new ClaimLocator(startds, id, Target.address(startd));
    locator.startd = locator.reach(startd);
    locator.kind = ClaimKind.COD;
    return locator;
  }

  public static ClaimLocator justGranted(StartdDirectory startds, Grant grant) {
    ClaimLocator locator = at(startds, grant.startd(), grant.id());
    locator.untouched = true;
    locator.cpus = grant.cpus();
    locator.startdControlsJobs =
        grant.reply().contains("\n" + ClaimSnapshot.JOB_CONTROL_ATTRIBUTE + " = true\n");
    return locator;
  }

  /** The id: as the startd spells it, once the claim has been seen. */
  public ClaimId id() {
    return id;
  }

  public boolean isFresh() {
    return untouched && System.nanoTime() - created < FRESH_NANOS;
  }

  /** How many cores the claim was requested for, or one if that is unknown. */
  public int cpus() {
    return cpus;
  }

  /**
   * The claim's slot as it is now, but with only the earlier claims. Empty if the claim is gone.
   */
  public Optional<SlotState> slot(Deadline deadline) {
    String own = "COD" + id.sequence();
    return startd(deadline)
        .slots(SlotQuery.of(Expr.parse(own + "_ClaimId =!= undefined"), ""), deadline)
        .stream()
        .findFirst()
        .map(ad -> SlotState.before(id, ad));
  }

  public void markActivated() {
    untouched = false;
  }

  /** Whether the claim is known to be on a startd that says that it controls its jobs. */
  public boolean needsNoWatchdog() {
    return startdControlsJobs;
  }

  /** Whether the startd has shown this to be a COD claim's id, spelled as it should be. */
  public boolean isKnownAsCod() {
    return kind == ClaimKind.COD;
  }

  public StartdClient startd(Deadline deadline) {
    StartdClient known = startd;
    if (known != null) {
      return known;
    }
    return choose(startds.candidatesFor(id, target, deadline), deadline);
  }

  public ClaimKind kind(Deadline deadline) {
    ClaimKind known = kind;
    return known != null ? known : find(deadline).kind();
  }

  /** The claim as it is now; or a failure that says why it may be gone. */
  public ClaimSnapshot find(Deadline deadline) {
    return query(deadline).orElseThrow(() -> notFound(null, deadline));
  }

  public CodException notFound(@Nullable CodException refusal, Deadline deadline) {
    return ClaimNotFoundExplainer.explain(id, startd(deadline), refusal, deadline);
  }

  /** The claim as it is now, unless it is gone. */
  public Optional<ClaimSnapshot> query(Deadline deadline) {
    Optional<ClaimSnapshot> seen = queryOrRelocate(deadline);
    if (seen.isPresent()) {
      id = seen.get().claim().id().isPublic() ? id : seen.get().claim().id();
      kind = seen.get().kind();
      startdControlsJobs =
          seen.get().slot().bool(ClaimSnapshot.JOB_CONTROL_ATTRIBUTE).orElse(false);
    }
    return seen;
  }

  private Optional<ClaimSnapshot> queryOrRelocate(Deadline deadline) {
    try {
      return queryAt(startd(deadline), deadline);
    } catch (CodException e) {
      if (e.reason() != Reason.DAEMON_NOT_FOUND || target != null) {
        throw e;
      }
      List<DaemonAddress> successors = startds.successorsOf(id, deadline);
      if (successors.isEmpty()) {
        throw id.address().sharedPortId().isPresent()
            ? e
            : e.withNote(
                "The id does not name its startd exactly. Give the startd or its pool with the id.");
      }
      return queryAt(choose(successors, deadline), deadline);
    }
  }

  /** As {@link #query}, for polling: one hang-up among many queries is no reason to give up. */
  public Optional<ClaimSnapshot> queryPatiently(Deadline deadline) {
    return StartdClient.withOneRetry(() -> query(deadline));
  }

  public boolean hasJob(Deadline deadline) {
    Optional<ClaimSnapshot> seen = queryPatiently(deadline);
    return seen.isPresent() && seen.get().claim().hasJob();
  }

  private Optional<ClaimSnapshot> queryAt(StartdClient where, Deadline deadline) {
    String name = "COD" + id.sequence();
    String constraint =
        name + "_ClaimId =!= undefined || PublicClaimId =?= " + Expr.of(id.toString());
    var query =
        SlotQuery.of(Expr.parse(constraint), SLOT_ATTRIBUTES + ClaimSnapshot.attributesOf(name));
    List<ClassAd> slots;
    try {
      slots = where.slots(query, deadline);
    } catch (CodException e) {
      if (e.reason() == Reason.CLAIM_NOT_FOUND) {
        return Optional.empty(); // The id's session went with its claim.
      }
      throw e;
    }
    for (ClassAd slot : slots) {
      ClaimSnapshot seen = ClaimSnapshot.ofCod(name, slot, where.address());
      if (seen == null
          && SlotUse.hasBatchClaim(slot)
          && id.toString().equals(publicClaimId(slot))) {
        seen = ClaimSnapshot.ofBatch(id, slot, where.address());
      }
      if (seen != null && isSameClaim(seen.claim().id())) {
        return mayHaveStandIn(seen) ? withStandIns(seen, where, deadline) : Optional.of(seen);
      }
    }
    return Optional.empty();
  }

  private static boolean mayHaveStandIn(ClaimSnapshot seen) {
    return seen.kind() == ClaimKind.COD
        && seen.state() == ClaimState.SUSPENDED
        && ClaimSnapshot.codNames(seen.slot()).size() > 1;
  }

  /** Asks for the slot's whole ad, which shows the claim and its stand-ins at one moment. */
  private static Optional<ClaimSnapshot> withStandIns(
      ClaimSnapshot seen, StartdClient where, Deadline deadline) {
    ClaimId wanted = seen.claim().id();
    Expr holdsIt = Expr.parse("COD" + wanted.sequence() + "_ClaimId =!= undefined");
    return where.slots(SlotQuery.of(holdsIt, ""), deadline).stream()
        .flatMap(slot -> ClaimSnapshot.allOn(slot, where.address()).stream())
        .filter(each -> each.claim().id().equals(wanted))
        .findFirst();
  }

  private static String publicClaimId(ClassAd slot) {
    return slot.string("PublicClaimId").orElse("");
  }

  /** A key, where both have one, settles it. The address may have gained or lost parts. */
  private boolean isSameClaim(ClaimId advertised) {
    if (id.isPublic() || advertised.isPublic()) {
      Optional<String> sock = id.address().sharedPortId();
      Optional<String> otherSock = advertised.address().sharedPortId();
      return id.birthdate().equals(advertised.birthdate())
          && (sock.isEmpty() || otherSock.isEmpty() || sock.equals(otherSock))
          && id.address().port() == advertised.address().port()
          && id.address().host().equals(advertised.address().host());
    }
    return afterAddress(id).equals(afterAddress(advertised));
  }

  private static String afterAddress(ClaimId whole) {
    return whole.reveal().substring(whole.reveal().indexOf('>'));
  }

  /** The startds of one machine start together, so their claims may differ in the key alone. */
  private StartdClient choose(List<DaemonAddress> candidates, Deadline deadline) {
    List<DaemonAddress> holders = new ArrayList<>();
    if (candidates.size() > 1) {
      holders.addAll(candidates);
      holders.removeIf(each -> queryAt(reach(each), deadline).isEmpty());
    }
    if (holders.size() > 1) {
      throw new CodException(
              Reason.INVALID_ID,
              "Several startds have a claim "
                  + id
                  + ": "
                  + holders
                  + ". Give the address of one of them with the id.")
          .withDetail(Detail.AMBIGUOUS_STARTD);
    }
    StartdClient chosen = reach((holders.isEmpty() ? candidates : holders).get(0));
    startd = chosen;
    return chosen;
  }

  private StartdClient reach(DaemonAddress address) {
    return startds.client(address, id);
  }
}
