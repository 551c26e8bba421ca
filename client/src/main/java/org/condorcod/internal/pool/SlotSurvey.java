package org.condorcod.internal.pool;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.condorcod.ClaimRequest;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Parallel;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.startd.ClaimLabel;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.SlotState;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.startd.StartdDirectory;

/** Asks collectors and startds for the slots that match a request. Thread-safe. */
final class SlotSurvey {
  /** The most startds of a pool that are asked themselves, since the collector lags. */
  static final int MOST_STARTDS = 32;

  /** How long those may take. One that is down must not hold up the choice among the others. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** A startd looks up each named attribute in each slot. Further claims count for one core. */
  private static final int MOST_LABELS = 256;

  private final StartdDirectory startds;
  private final ClaimRequest request;

  private final boolean prefersLocal;
  private final String attributes;

  SlotSurvey(StartdDirectory startds, ClaimRequest request, boolean prefersLocal) {
    this.startds = startds;
    this.request = request;

    this.prefersLocal = prefersLocal;
    // Daemons add the attributes that these refer to, and pass over words that name none.
    String ranked =
        request.rank().map(rank -> " " + rank.toString().replaceAll("\\W+", " ")).orElse("");
    attributes = SlotState.ATTRIBUTES + ranked;
  }

  SlotSurvey forRequest(ClaimRequest other) {
    return new SlotSurvey(startds, other, prefersLocal);
  }

  /** What a slot must meet. */
  static Expr constraintOf(ClaimRequest request) {
    return request.requirements().orElse(Expr.of(true));
  }

  /** The matching slots of each startd, as the pool's collector last heard of them. */
  Map<Located, List<Candidate>> inPool(Deadline deadline) {
    String always = Expr.of("MyAddress " + attributes).toString();
    Expr projection =
        Expr.parse(
            "ifThenElse(isString(TARGET.CODClaims), strcat("
                + always
                + ", replaceall(\"(COD[0-9]+)\", TARGET.CODClaims, "
                + Expr.of(labelOf("\\1"))
                + ")), "
                + always
                + ")");
    Map<String, Located> byAddress = new HashMap<>();
    Map<Located, List<Candidate>> found = new LinkedHashMap<>();
    startds.collectors(request.target()).stream(
        new SlotQuery(constraintOf(request), projection, 0),
        deadline,
        ad -> {
          Located startd =
              byAddress.computeIfAbsent(
                  ad.string("MyAddress").orElse(""), text -> Located.at(Located.addressOf(ad)));
          found.computeIfAbsent(startd, first -> new ArrayList<>()).add(candidate(startd, ad));
        });
    return found;
  }

  /** The matching slots of one startd, as they are now. */
  List<Candidate> at(Located startd, Deadline deadline) {
    Expr wanted =
        startd.isAnySlot() ? constraintOf(request) : constraintOf(request).and(startd.slots());
    StartdClient client = startds.client(startd.address());
    List<ClassAd> ads = client.slots(SlotQuery.of(wanted, attributes), deadline);
    String labels =
        ads.stream()
            .flatMap(ad -> ClaimSnapshot.codNames(ad).stream())
            .limit(MOST_LABELS)
            .map(SlotSurvey::labelOf)
            .collect(Collectors.joining());
    if (!labels.isEmpty()) {
      ads = client.slots(SlotQuery.of(wanted, attributes + labels), deadline);
    }
    return ads.stream().map(ad -> candidate(startd, ad)).toList();
  }

  /** As {@link #at}, in parallel, for those of the startds that answer soon. */
  Map<Located, List<Candidate>> atEach(
      List<Located> asked, Deadline deadline, BiConsumer<Located, CodException> onFailure) {
    Map<Located, List<Candidate>> answers = new ConcurrentHashMap<>();
    Deadline turn = deadline.half().atMost(PATIENCE);
    Parallel.forEach(
        asked,
        Parallel.THREADS,
        Duration.ZERO,
        startd -> {
          try {
            answers.put(startd, at(startd, turn));
          } catch (CodException e) {
            if (e.reason() == Reason.CANCELLED) {
              throw e;
            }
            onFailure.accept(startd, e);
          }
        });
    return answers;
  }

  private Candidate candidate(Located startd, ClassAd ad) {
    SlotState slot = SlotState.of(ad);
    double rank =
        request.rank().map(value -> SlotState.number(ad, value.toString()).orElse(0)).orElse(0.0);
    return new Candidate(
        startd, slot, rank == 0 ? 0 : rank, prefersLocal && startds.isLocal(slot.machine()), 0);
  }

  private static String labelOf(String claim) {
    return " " + claim + "_" + ClaimLabel.ATTRIBUTE;
  }
}
