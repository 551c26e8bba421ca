package org.condorcod.internal.pool;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.condorcod.ClaimRequest;
import org.condorcod.SlotInfo;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.startd.StartdDirectory;
import org.condorcod.internal.text.Log;

/**
 * Finds the slots that a request could take, with as few queries as its target allows. Thread-safe.
 */
public final class SlotFinder {
  private static final Log LOG = Log.of(SlotFinder.class);

  private final StartdDirectory startds;
  private final ClaimRequester requester;

  public SlotFinder(StartdDirectory startds, ClaimRequester requester) {
    this.startds = startds;
    this.requester = requester;
  }

  /** The slots for one claim. */
  public Placement forOne(ClaimRequest request, Deadline deadline) {
    return placement(request, Spread.of(1), deadline);
  }

  /** The slots for these claims. In a pool, there is at least one. */
  public Placement placement(ClaimRequest request, Spread spread, Deadline deadline) {
    Target target = startds.resolve(request.target(), deadline);
    boolean one = spread.count() == 1;
    SlotSurvey survey = survey(request, target, one);
    List<Candidate> slots = new ArrayList<>();
    boolean mustLook = hasPreferences(request) || spread.missedMachineListener().isPresent();
    if (target.isPool()) {
      survey.inPool(deadline).values().forEach(slots::addAll);
    } else {
      for (Located startd : startds.locate(target, null, deadline)) {
        // For a plain request the startd's own choice is nearly always right, and saves a query.
        List<Candidate> own =
            mustLook
                ? survey.at(startd, deadline)
                : one ? List.of() : ifAnswered(survey, startd, deadline);
        slots.addAll(
            own.isEmpty() && !mustLook ? List.of(Placement.anySlotOf(startd, slots.size())) : own);
      }
    }
    if (slots.isEmpty()) {
      throw new CodException(
          Reason.NO_MATCHING_SLOT,
          "No slot of "
              + target
              + " meets the requirements ("
              + SlotSurvey.constraintOf(request)
              + "). Try them with `condor_status -constraint`.");
    }
    warnOfUselessRank(request, slots);
    return new Placement(requester, request, survey, slots, target.isPool(), target.toString());
  }

  /** The matching slots, in the order in which a request for one claim would take them. */
  public List<SlotInfo> list(ClaimRequest request, Deadline deadline) {
    Target target = startds.resolve(request.target(), deadline);
    SlotSurvey survey = survey(request, target, true);
    Map<Located, List<Candidate>> slots = new ConcurrentHashMap<>();
    if (!target.isPool()) {
      startds
          .locate(target, null, deadline)
          .forEach(startd -> slots.put(startd, survey.at(startd, deadline)));
    } else {
      slots.putAll(survey.inPool(deadline));
      if (slots.size() <= SlotSurvey.MOST_STARTDS) {
        slots.putAll(
            survey.atEach(
                List.copyOf(slots.keySet()),
                deadline,
                (startd, e) -> {
                  boolean gone =
                      e.reason() == Reason.UNREACHABLE || e.reason() == Reason.DAEMON_NOT_FOUND;
                  if (gone) {
                    slots.remove(startd);
                  }
                  LOG.warn(
                      (gone ? "Leaving out" : "Using the collector's copy of")
                          + " a startd's slots. "
                          + e.getMessage());
                }));
      }
    }
    List<Candidate> all = slots.values().stream().flatMap(List::stream).toList();
    warnOfUselessRank(request, all);
    return all.stream()
        .filter(each -> !request.isFreeOnly() || each.room(request.cpus()) == Candidate.Room.FREE)
        .sorted(Candidate.inOrderOfChoice(request))
        .map(each -> each.slot().describe(request.cpus()))
        .toList();
  }

  private SlotSurvey survey(ClaimRequest request, Target target, boolean forOneClaim) {
    return new SlotSurvey(
        startds, request, target.isPool() && forOneClaim && !hasPreferences(request));
  }

  /** As after a misspelt attribute. */
  private static void warnOfUselessRank(ClaimRequest request, List<Candidate> slots) {
    if (request.rank().isPresent()
        && slots.size() > 1
        && slots.stream().allMatch(slot -> slot.rank() == 0)) {
      LOG.warn(
          "The rank "
              + request.rank().get()
              + " is 0 or no number on every slot, so it decides nothing.");
    }
  }

  private static boolean hasPreferences(ClaimRequest request) {
    return request.isFreeOnly() || request.rank().isPresent() || request.cpus() > 1;
  }

  /** A startd may grant claims to a user whom it does not let read its ads. */
  private static List<Candidate> ifAnswered(SlotSurvey survey, Located startd, Deadline deadline) {
    try {
      return survey.at(startd, deadline.half());
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED || e.reason() == Reason.OUTCOME_UNKNOWN) {
        throw e;
      }
      LOG.debug(e::getMessage);
      return List.of();
    }
  }
}
