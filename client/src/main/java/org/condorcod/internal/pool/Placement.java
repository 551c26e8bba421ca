package org.condorcod.internal.pool;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.condorcod.ClaimRequest;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.startd.SlotState;
import org.condorcod.internal.startd.SlotUse;
import org.condorcod.internal.text.Log;

/**
 * Chooses the slots for the claims of one call, and takes them. Thread-safe.
 *
 * <p>What we know of a slot may be seconds old, but a grant shows it as it is. So a claim that
 * finds its slot fuller than expected is given back if a better slot is known. Of processes that
 * compete for a core, the first keeps it and the others move on.
 */
public final class Placement {
  private static final Log LOG = Log.of(Placement.class);

  /** Stands for the slots of a startd that has not been asked about them. */
  private static final SlotState UNKNOWN = SlotState.of(ClassAd.builder().build());

  /**
   * @param byName whether the request names the slot, or leaves the choice to the startd
   */
  private record Attempt(Candidate candidate, boolean byName, boolean hasOtherStartd) {}

  private final ClaimRequester requester;
  private final ClaimRequest request;
  private final SlotSurvey survey;
  private final String place;
  private final SlotQueue queue;
  private final Comparator<Candidate> byCost;

  /** The startds that refused a slot by its name. Their ads do not tell what they will grant. */
  private final Set<Located> choosingThemselves = new HashSet<>();

  private final Set<String> seenSlots = new HashSet<>();
  private final Set<String> drainingMachines = new HashSet<>();
  private boolean mayBeOutdated;
  private boolean shuffled;

  /**
   * @param fromCollector whether the slots are a collector's, and not the startds' own
   * @param place what messages call the pool or machine
   */
  Placement(
      ClaimRequester requester,
      ClaimRequest request,
      SlotSurvey survey,
      List<Candidate> slots,
      boolean fromCollector,
      String place) {
    this.place = place;
    this.requester = requester;
    this.request = request;
    this.survey = survey;
    mayBeOutdated = fromCollector;
    byCost = Candidate.byCost(request);
    queue = new SlotQueue(request);
    slots.forEach(queue::put);
  }

  /** Whichever slot that startd grants. */
  static Candidate anySlotOf(Located startd, int place) {
    return new Candidate(startd, UNKNOWN, 0, false, place);
  }

  /** The startds with a matching slot, best first. */
  public synchronized List<Located> startds() {
    return queue.all().stream().map(Candidate::startd).distinct().toList();
  }

  /** A placement for each machine, by its name. */
  public synchronized SortedMap<String, Placement> byMachine() {
    Map<String, List<Candidate>> slots = new HashMap<>();
    queue
        .all()
        .forEach(
            each ->
                slots.computeIfAbsent(each.slot().machine(), first -> new ArrayList<>()).add(each));
    SortedMap<String, Placement> machines = new TreeMap<>();
    slots.forEach(
        (name, own) -> {
          ClaimRequest there = request.requiring(Expr.parse("TARGET.Machine == " + Expr.of(name)));
          machines.put(
              name,
              new Placement(requester, there, survey.forRequest(there), own, mayBeOutdated, name));
        });
    return machines;
  }

  /** One more claim, on the best slot whose startd grants one. */
  public Grant claim(Deadline deadline) {
    Deadline timeToChoose = deadline.half();
    while (true) {
      Attempt attempt = next(deadline);
      Grant grant;
      try {
        grant = send(attempt, deadline);
      } catch (CodException e) {
        if (mayGoOnAfter(attempt, e, deadline)) {
          continue;
        }
        throw e;
      }
      if (keeps(attempt, grant, timeToChoose)) {
        warnIfDraining(grant.slot());
        return grant;
      }
      requester.giveBack(grant, deadline);
    }
  }

  private synchronized Attempt next(Deadline deadline) {
    if (mayBeOutdated && queue.best().filter(best -> !isHarmless(best)).isPresent()) {
      lookForReleasedClaims(deadline);
    }
    Candidate best =
        queue
            .best()
            .filter(each -> !request.isFreeOnly() || isFree(each))
            .orElseThrow(this::noSlot);
    queue.book(best);
    boolean byName = !best.slot().name().isEmpty() && !choosingThemselves.contains(best.startd());
    return new Attempt(best, byName, queue.hasOtherThan(best.startd()));
  }

  /** The collector shows a claim for some seconds after its release. */
  private void lookForReleasedClaims(Deadline deadline) {
    mayBeOutdated = false;
    List<Located> claimed =
        queue.all().stream()
            .filter(queue::hasOthersClaims)
            .map(Candidate::startd)
            .distinct()
            .limit(SlotSurvey.MOST_STARTDS)
            .toList();
    survey
        .atEach(claimed, deadline, (startd, e) -> LOG.debug(e::getMessage))
        .forEach(
            (startd, slots) -> {
              if (!slots.isEmpty()) {
                queue.replace(startd, slots);
              }
            });
  }

  private Grant send(Attempt attempt, Deadline deadline) {
    Located startd = attempt.candidate().startd();
    Located where =
        attempt.byName()
            ? new Located(startd.address(), SlotUse.named(attempt.candidate().slot().name()))
            : startd;
    // A silent startd must leave time for the next.
    Deadline turn = attempt.hasOtherStartd() ? deadline.half() : deadline;
    if (attempt.hasOtherStartd()) {
      requester.requireReachable(startd, turn);
    }
    return requester.requestFrom(
        where, request, attempt.byName() || attempt.hasOtherStartd(), turn);
  }

  private synchronized boolean mayGoOnAfter(
      Attempt attempt, CodException failure, Deadline deadline) {
    Located startd = attempt.candidate().startd();
    Reason reason = failure.reason();
    queue.cancel(attempt.candidate());
    if (reason == Reason.OUTCOME_UNKNOWN || reason == Reason.CANCELLED || deadline.expired()) {
      return false;
    } else if (attempt.byName()
        && (reason == Reason.NO_MATCHING_SLOT || reason == Reason.LIMIT_EXCEEDED)) {
      choosingThemselves.add(startd);
      return true;
    } else if (!queue.hasOtherThan(startd)) {
      return false;
    }
    if (reason != Reason.NO_MATCHING_SLOT && queue.current(attempt.candidate()).isPresent()) {
      LOG.warn("Trying another startd. " + failure.getMessage().lines().findFirst().orElse(""));
    }
    queue.remove(startd);
    return true;
  }

  /**
   * Learns from the grant, and returns whether to keep it. It does not fail, as that would lose the
   * claim.
   */
  private synchronized boolean keeps(Attempt attempt, Grant grant, Deadline timeToChoose) {
    Candidate asked = attempt.candidate();
    Candidate found = asked.with(grant.slot());
    boolean allowed = !request.isFreeOnly() || isFree(found);
    if (!asked.slot().name().equals(found.slot().name())) {
      boolean keep = allowed && (isFree(found) || !hasFreeSlotBeside(asked, grant, timeToChoose));
      if (!keep) {
        queue.remove(asked);
      }
      return keep;
    }
    // With all our other claims, since those may have overtaken this one.
    SlotState known = queue.current(asked).orElse(asked).slot();
    Candidate expected = asked.with(known.withCodCpus(known.codCpus() - request.cpus()));
    long taken = Math.max(known.codCpus(), found.slot().codCpus() + request.cpus());
    queue.current(asked).ifPresent(now -> queue.put(now.with(found.slot().withCodCpus(taken))));
    seenSlots.add(found.slot().name());
    if (allowed
        && (byCost.compare(found, expected) <= 0
            || timeToChoose.expired()
            || !hasBetterThan(found))) {
      return true;
    }
    queue.cancel(asked);
    if (!shuffled) {
      shuffled = true;
      queue.shuffle();
    }
    return false;
  }

  /**
   * Where every slot is full, each is tried at most once, or busy processes would chase each other.
   */
  private boolean hasBetterThan(Candidate found) {
    return queue
        .best()
        .filter(best -> byCost.compare(best, found) < 0)
        .filter(best -> isFree(best) || !seenSlots.contains(best.slot().name()))
        .isPresent();
  }

  /** A startd counts claims and not cores, which comes to the same where each slot has one core. */
  private boolean hasFreeSlotBeside(Candidate asked, Grant grant, Deadline deadline) {
    ClassAd ad = grant.toAd();
    double cores = SlotState.number(ad, "TotalCpus").orElse(0);
    boolean alike =
        grant.slot().kind() == SlotState.Kind.STATIC
            && cores <= SlotState.number(ad, "TotalSlots").orElse(0);
    if (alike
        || cores <= grant.slot().cpus()
        || !asked.startd().isAnySlot()
        || choosingThemselves.contains(asked.startd())
        || !seenSlots.add(asked.startd().toString())) {
      return false;
    }
    try {
      List<Candidate> slots = survey.at(asked.startd(), deadline);
      if (slots.stream().noneMatch(this::isFree)) {
        return false;
      }
      queue.replace(asked.startd(), slots);
      return true;
    } catch (CodException e) {
      LOG.debug(e::getMessage);
      return false;
    }
  }

  private synchronized void warnIfDraining(SlotState slot) {
    if (slot.batch().draining() && drainingMachines.add(slot.machine())) {
      LOG.warn(slot.machine() + " is draining: it is being emptied, and may soon be shut down.");
    }
  }

  private boolean isFree(Candidate candidate) {
    return candidate.room(request.cpus()) == Candidate.Room.FREE;
  }

  private boolean isHarmless(Candidate candidate) {
    return isFree(candidate) && !candidate.closesMachine() && !candidate.slot().batch().draining();
  }

  private CodException noSlot() {
    String cores = request.cpus() == 1 ? "a free core" : request.cpus() + " free cores";
    return new CodException(
        Reason.NO_MATCHING_SLOT,
        "No matching slot of "
            + place
            + " has "
            + cores
            + " left. `condor_cod slots` shows who uses them.");
  }
}
