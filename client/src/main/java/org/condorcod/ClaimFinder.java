package org.condorcod;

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
    finder.use(startd);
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
    return use(target == null ? context.ports().startdOf(id, deadline) : within(target, deadline));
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
    try {
      return lookAt(startd(deadline), deadline);
    } catch (CodException e) {
      if (e.reason() != Reason.DAEMON_NOT_FOUND || target != null) {
        throw e;
      }
      DaemonAddress successor = context.ports().successorOf(id, deadline).orElseThrow(() -> e);
      return lookAt(use(successor), deadline);
    }
  }

  private Optional<Sighting> lookAt(Startd where, Deadline deadline) {
    String name = "COD" + id.sequence();
    String constraint =
        "TARGET."
            + name
            + "_ClaimId =!= undefined || TARGET.PublicClaimId =?= "
            + Expr.of(id.toString());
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
        id = seen.claim().id().isPublic() ? id : seen.claim().id();
        kind = seen.kind();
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
      return id.birthdate().equals(advertised.birthdate())
          && id.address().port() == advertised.address().port()
          && id.address().host().equals(advertised.address().host());
    }
    return afterAddress(id).equals(afterAddress(advertised));
  }

  private static String afterAddress(ClaimId whole) {
    return whole.reveal().substring(whole.reveal().indexOf('>'));
  }

  private DaemonAddress within(Target where, Deadline deadline) {
    if (where.kind() == Target.Kind.POOL) {
      return context
          .ports()
          .startdIn(context.locator().collectors(where.collectors()), id, deadline)
          .orElseThrow(
              () ->
                  new CodException(
                      Reason.DAEMON_NOT_FOUND,
                      "No startd of "
                          + where
                          + " is at the address of claim "
                          + id
                          + ". It has shut down, or belongs to another pool."));
    }
    List<Located> startds = context.locate(where, id, deadline);
    for (Located each : startds.subList(1, startds.size())) {
      if (lookAt(context.startd(each.address()), deadline).isPresent()) {
        return each.address();
      }
    }
    return startds.get(0).address();
  }

  private Startd use(DaemonAddress address) {
    Startd found = new Startd(context.connector(), address, id.session().isPresent() ? id : null);
    startd = found;
    return found;
  }
}
