package org.condorcod;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.locate.Collectors;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Deadline;

/** Lists COD claims. It asks only for slots that have some, and only for what describes them. */
final class Lister {
  private static final Log LOG = Log.of(Lister.class);

  /** The startds of a pool within both bounds are asked themselves, since a collector lags. */
  private static final int SMALL_POOL_SLOTS = 512;

  private static final int SMALL_POOL_STARTDS = 32;

  /** A startd looks up each named attribute in each slot. Past this, whole ads cost it less. */
  private static final long MOST_CLAIMS_TIMES_SLOTS = 50_000;

  private static final String HAS_CLAIMS = "NumCODClaims > 0";

  private final Context context;
  private final ClaimQuery query;
  private final Deadline deadline;
  private final Map<DaemonAddress, String> identities = new HashMap<>();

  Lister(Context context, ClaimQuery query, Deadline deadline) {
    this.context = context;
    this.query = query;
    this.deadline = deadline;
  }

  void forEach(Consumer<ClaimInfo> consumer) {
    Consumer<ClaimInfo> filtered =
        claim -> {
          if (query.admits(claim) && (!query.onlyMine() || isMine(claim))) {
            consumer.accept(claim);
          }
        };
    if (query.target().kind() == Target.Kind.POOL) {
      inPool(context.locator().collectors(query.target().collectors()), filtered);
    } else {
      for (Located where : context.locate(query.target(), null, deadline)) {
        stream(context.startd(where.address()), where, deadline, filtered);
      }
    }
  }

  static List<ClaimInfo> claimsOf(Startd startd, Located where, Deadline deadline) {
    List<ClaimInfo> claims = new ArrayList<>();
    stream(startd, where, deadline, claims::add);
    return claims;
  }

  /** The attributes' names hold the claims' numbers, so those have to be asked for first. */
  private static void stream(
      Startd startd, Located where, Deadline deadline, Consumer<ClaimInfo> consumer) {
    Expr wanted = Expr.parse(HAS_CLAIMS).and(where.slots());
    List<ClassAd> slots = startd.slots(SlotQuery.of(wanted, "CODClaims"), deadline);
    List<String> names = new ArrayList<>();
    slots.forEach(slot -> names.addAll(Sighting.codNames(slot)));
    if (names.isEmpty()) {
      return;
    }
    StringBuilder attributes = new StringBuilder();
    if ((long) names.size() * (slots.size() + 8) <= MOST_CLAIMS_TIMES_SLOTS) {
      attributes.append(Sighting.SLOT_ATTRIBUTES);
      names.forEach(name -> attributes.append(Sighting.attributesOf(name)));
    }
    startd.stream(
        SlotQuery.of(wanted, attributes.toString()),
        deadline,
        slot -> read(slot, startd.address(), consumer));
  }

  private void inPool(Collectors pool, Consumer<ClaimInfo> consumer) {
    SlotQuery all = SlotQuery.of(Expr.of(true), "MyAddress");
    Set<DaemonAddress> startds = new LinkedHashSet<>();
    if (query.isDirect()) {
      pool.stream(all, deadline, slot -> startds.add(Located.addressOf(slot)));
    } else {
      List<ClassAd> sample = pool.ask(all.first(SMALL_POOL_SLOTS + 1), deadline);
      sample.forEach(slot -> startds.add(Located.addressOf(slot)));
      if (sample.size() > SMALL_POOL_SLOTS || startds.size() > SMALL_POOL_STARTDS) {
        fromCollector(pool, startd -> true, consumer);
        return;
      }
    }
    Map<DaemonAddress, List<ClaimInfo>> answers = askEach(List.copyOf(startds));
    startds.forEach(startd -> answers.getOrDefault(startd, List.of()).forEach(consumer));
    if (answers.size() < startds.size()) {
      fromCollector(pool, startd -> !answers.containsKey(startd), consumer);
    }
  }

  private Map<DaemonAddress, List<ClaimInfo>> askEach(List<DaemonAddress> startds) {
    Map<DaemonAddress, List<ClaimInfo>> answers = new ConcurrentHashMap<>();
    Deadline turn = deadline.half();
    Parallel.forEach(
        startds,
        Parallel.THREADS,
        Duration.ZERO,
        address -> {
          try {
            answers.put(address, claimsOf(context.startd(address), Located.at(address), turn));
          } catch (CodException e) {
            if (e.reason() == Reason.CANCELLED) {
              throw e;
            }
            LOG.warn("Going by the collector's copy of a startd's claims. " + e.getMessage());
          }
        });
    return answers;
  }

  /** A collector works the projection out for each slot, so one query does. */
  private void fromCollector(
      Collectors pool, Predicate<DaemonAddress> wanted, Consumer<ClaimInfo> consumer) {
    Expr projection =
        Expr.parse(
            "strcat("
                + Expr.of(Sighting.SLOT_ATTRIBUTES)
                + ", replaceall(\"(COD[0-9]+)\", TARGET.CODClaims, "
                + Expr.of(Sighting.attributesOf("\\1"))
                + "))");
    pool.stream(
        new SlotQuery(Expr.parse(HAS_CLAIMS), projection, 0),
        deadline,
        slot -> {
          DaemonAddress startd = Located.addressOf(slot);
          if (wanted.test(startd)) {
            read(slot, startd, consumer);
          }
        });
  }

  private static void read(ClassAd slot, DaemonAddress startd, Consumer<ClaimInfo> consumer) {
    for (String name : Sighting.codNames(slot)) {
      Sighting seen = Sighting.ofCod(name, slot, startd);
      if (seen != null) {
        consumer.accept(seen.claim());
      }
    }
  }

  private boolean isMine(ClaimInfo claim) {
    String me = identities.get(claim.startd());
    if (me == null) {
      try {
        me = Sighting.withoutDomain(context.startd(claim.startd()).user(deadline.half()));
      } catch (CodException e) {
        // One dead startd must not hide the pool. It likely knows us as the others do.
        me = identities.values().stream().findAny().orElseThrow(() -> e);
      }
      identities.put(claim.startd(), me);
    }
    return claim.owner().equals(me);
  }
}
