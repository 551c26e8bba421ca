package org.condorcod;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/** Finds one claim's startd, and the claim in its ads, from as much of the id as the user has. */
final class ClaimFinder {
  /** So soon after its grant, a claim is taken to be idle still. That saves a look. */
  private static final long FRESH_NANOS = 1_000_000_000L;

  private static final String SLOT_ATTRIBUTES =
      "Name MyCurrentTime CondorVersion OpSys PublicClaimId State Activity EnteredCurrentActivity"
          + " RemoteUser JobId "
          + Obedience.ATTRIBUTE;

  private final Context context;
  private final @Nullable Target target;
  private final long created = System.nanoTime();
  private volatile ClaimId id;
  private volatile @Nullable Startd startd;
  private volatile @Nullable ClaimKind kind;
  private volatile boolean untouched;

  ClaimFinder(Context context, ClaimId id, @Nullable Target target) {
    this.context = context;
    this.id = id;
    this.target = target;
  }

  /** For a COD claim whose id comes from that startd itself. */
  static ClaimFinder at(Context context, DaemonAddress startd, ClaimId id) {
    ClaimFinder finder = new ClaimFinder(context, id, Target.address(startd));
    finder.startd = finder.reach(startd);
    finder.kind = ClaimKind.COD;
    return finder;
  }

  static ClaimFinder justGranted(Context context, DaemonAddress startd, ClaimId id) {
    ClaimFinder finder = at(context, startd, id);
    finder.untouched = true;
    return finder;
  }

  /** The id: as the startd spells it, once the claim has been seen. */
  ClaimId id() {
    return id;
  }

  boolean isFresh() {
    return untouched && System.nanoTime() - created < FRESH_NANOS;
  }

  void touch() {
    untouched = false;
  }

  /** Whether the startd has shown this to be a COD claim's id, spelled as it should be. */
  boolean isKnownAsCod() {
    return kind == ClaimKind.COD;
  }

  Startd startd(Deadline deadline) {
    Startd known = startd;
    if (known != null) {
      return known;
    }
    return choose(
        target == null ? context.ports().startdsOf(id, deadline) : within(target, deadline),
        deadline);
  }

  ClaimKind kind(Deadline deadline) {
    ClaimKind known = kind;
    return known != null ? known : find(deadline).kind();
  }

  /** The claim as it is now; or a failure that says why it may be gone. */
  Sighting find(Deadline deadline) {
    return look(deadline).orElseThrow(() -> notFound(null, deadline));
  }

  CodException notFound(@Nullable CodException refusal, Deadline deadline) {
    return Absence.explain(id, startd(deadline), refusal, deadline);
  }

  /** The claim as it is now, unless it is gone. */
  Optional<Sighting> look(Deadline deadline) {
    Optional<Sighting> seen = lookOrRelocate(deadline);
    if (seen.isPresent()) {
      id = seen.get().claim().id().isPublic() ? id : seen.get().claim().id();
      kind = seen.get().kind();
    }
    return seen;
  }

  private Optional<Sighting> lookOrRelocate(Deadline deadline) {
    try {
      return lookAt(startd(deadline), deadline);
    } catch (CodException e) {
      if (e.reason() != Reason.DAEMON_NOT_FOUND || target != null) {
        throw e;
      }
      List<DaemonAddress> successors = context.ports().successorsOf(id, deadline);
      if (successors.isEmpty()) {
        throw id.address().sharedPortId().isPresent()
            ? e
            : e.withNote("Say where the id's startd is, with -pool, -name or -addr.");
      }
      return lookAt(choose(successors, deadline), deadline);
    }
  }

  /** Whether the claim has a job. One hang-up among many polls is no reason to give up. */
  boolean hasJob(Deadline deadline) {
    Optional<Sighting> seen;
    try {
      seen = look(deadline);
    } catch (CodException e) {
      if (e.reason() != Reason.CONNECTION_LOST) {
        throw e;
      }
      seen = look(deadline);
    }
    return seen.isPresent() && seen.get().claim().hasJob();
  }

  private Optional<Sighting> lookAt(Startd where, Deadline deadline) {
    String name = "COD" + id.sequence();
    String constraint =
        name + "_ClaimId =!= undefined || PublicClaimId =?= " + Expr.of(id.toString());
    var query = SlotQuery.of(Expr.parse(constraint), SLOT_ATTRIBUTES + Sighting.attributesOf(name));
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
      Sighting seen = Sighting.ofCod(name, slot, where.address());
      if (seen == null && isClaimed(slot) && id.toString().equals(publicClaimId(slot))) {
        seen = Sighting.ofBatch(id, slot, where.address());
      }
      if (seen != null && isSameClaim(seen.claim().id())) {
        return Optional.of(seen);
      }
    }
    return Optional.empty();
  }

  private static boolean isClaimed(ClassAd slot) {
    return List.of("Claimed", "Preempting").contains(slot.string("State").orElse(""));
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

  private List<DaemonAddress> within(Target where, Deadline deadline) {
    if (where.kind() != Target.Kind.POOL) {
      return context.locate(where, id, deadline).stream().map(Located::address).toList();
    }
    List<DaemonAddress> startds =
        context.ports().startdsIn(context.locator().collectors(where.collectors()), id, deadline);
    if (startds.isEmpty()) {
      throw new CodException(
          Reason.DAEMON_NOT_FOUND,
          "No startd of "
              + where
              + " is at the address of claim "
              + id
              + ". It has shut down, or belongs to another pool.");
    }
    return startds;
  }

  /** The startds of one machine start together, so their claims may differ in the key alone. */
  private Startd choose(List<DaemonAddress> candidates, Deadline deadline) {
    List<DaemonAddress> holders = new ArrayList<>();
    if (candidates.size() > 1) {
      holders.addAll(candidates);
      holders.removeIf(each -> lookAt(reach(each), deadline).isEmpty());
    }
    if (holders.size() > 1) {
      throw new CodException(
          Reason.INVALID_ID,
          "Several startds have a claim " + id + ": " + holders + ". Pick one with -addr.");
    }
    Startd chosen = reach((holders.isEmpty() ? candidates : holders).get(0));
    startd = chosen;
    return chosen;
  }

  private Startd reach(DaemonAddress address) {
    return new Startd(context.connector(), address, id.session().isPresent() ? id : null);
  }
}
