package org.condorcod.internal.pool;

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
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.Target;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Parallel;
import org.condorcod.internal.locate.Collectors;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.startd.StartdDirectory;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.text.UserNames;

/** Lists COD claims. It asks only for slots that have some, and only for what describes them. */
public final class ClaimLister {
  private static final Log LOG = Log.of(ClaimLister.class);

  /** The startds of a pool within both bounds are asked themselves, since a collector lags. */
  private static final int SMALL_POOL_SLOTS = 512;

  private static final int SMALL_POOL_STARTDS = 32;

  /** A startd looks up each named attribute in each slot. Past this, whole ads cost it less. */
  private static final long MOST_CLAIMS_TIMES_SLOTS = 50_000;

  private static final String HAS_CLAIMS = "NumCODClaims > 0";

  private final StartdDirectory startds;
  private final ClaimQuery query;
  private final Deadline deadline;
  private final Map<DaemonAddress, String> identities = new HashMap<>();

  public ClaimLister(StartdDirectory startds, ClaimQuery query, Deadline deadline) {
    this.startds = startds;
    this.query = query;
    this.deadline = deadline;
  }

  public void forEach(Consumer<ClaimInfo> consumer) {
    Consumer<ClaimSnapshot> filtered =
        seen -> {
          ClaimInfo claim = seen.claim();
          if (!seen.isHelper() && isWanted(claim)) {
            consumer.accept(claim);
          }
        };
    Target target = startds.resolve(query.target(), deadline);
    if (target.isPool()) {
      inPool(startds.collectors(target), filtered);
    } else {
      for (Located where : startds.locate(target, null, deadline)) {
        stream(startds.client(where.address()), where, deadline, filtered);
      }
    }
  }

  /** All COD claims of those slots, our helpers' too. */
  public static List<ClaimSnapshot> claimsOf(
      StartdClient startd, Located where, Deadline deadline) {
    List<ClaimSnapshot> claims = new ArrayList<>();
    stream(startd, where, deadline, claims::add);
    return claims;
  }

  /** The attributes' names hold the claims' numbers, so those have to be asked for first. */
  private static void stream(
      StartdClient startd, Located where, Deadline deadline, Consumer<ClaimSnapshot> consumer) {
    Expr wanted = Expr.parse(HAS_CLAIMS).and(where.slots());
    List<ClassAd> slots = startd.slots(SlotQuery.of(wanted, "CODClaims"), deadline);
    List<String> names = new ArrayList<>();
    slots.forEach(slot -> names.addAll(ClaimSnapshot.codNames(slot)));
    if (names.isEmpty()) {
      return;
    }
    StringBuilder attributes = new StringBuilder();
    if ((long) names.size() * (slots.size() + 8) <= MOST_CLAIMS_TIMES_SLOTS) {
      attributes.append(ClaimSnapshot.SLOT_ATTRIBUTES);
      names.forEach(name -> attributes.append(ClaimSnapshot.attributesOf(name)));
    }
    startd.stream(
        SlotQuery.of(wanted, attributes.toString()),
        deadline,
        slot -> read(slot, startd.address(), consumer));
  }

  private void inPool(Collectors pool, Consumer<ClaimSnapshot> consumer) {
    SlotQuery all = SlotQuery.of(Expr.of(true), "MyAddress");
    Set<DaemonAddress> addresses = new LinkedHashSet<>();
    if (query.isDirect()) {
      pool.stream(all, deadline, slot -> addresses.add(Located.addressOf(slot)));
    } else {
      List<ClassAd> sample = pool.ask(all.first(SMALL_POOL_SLOTS + 1), deadline);
      sample.forEach(slot -> addresses.add(Located.addressOf(slot)));
      if (sample.size() > SMALL_POOL_SLOTS || addresses.size() > SMALL_POOL_STARTDS) {
        fromCollector(pool, startd -> true, consumer);
        return;
      }
    }
    Map<DaemonAddress, List<ClaimSnapshot>> answers = askEach(List.copyOf(addresses));
    addresses.forEach(startd -> answers.getOrDefault(startd, List.of()).forEach(consumer));
    if (answers.size() < addresses.size()) {
      fromCollector(pool, startd -> !answers.containsKey(startd), consumer);
    }
  }

  private Map<DaemonAddress, List<ClaimSnapshot>> askEach(List<DaemonAddress> addresses) {
    Map<DaemonAddress, List<ClaimSnapshot>> answers = new ConcurrentHashMap<>();
    Deadline turn = deadline.half();
    Parallel.forEach(
        addresses,
        Parallel.THREADS,
        Duration.ZERO,
        address -> {
          try {
            answers.put(address, claimsOf(startds.client(address), Located.at(address), turn));
          } catch (CodException e) {
            if (e.reason() == Reason.CANCELLED) {
              throw e;
            }
            LOG.warn("Using the collector's copy of a startd's claims. " + e.getMessage());
          }
        });
    return answers;
  }

  /** A collector works the projection out for each slot, so one query does. */
  private void fromCollector(
      Collectors pool, Predicate<DaemonAddress> wanted, Consumer<ClaimSnapshot> consumer) {
    Expr projection =
        Expr.parse(
            "strcat("
                + Expr.of(ClaimSnapshot.SLOT_ATTRIBUTES)
                + ", replaceall(\"(COD[0-9]+)\", TARGET.CODClaims, "
                + Expr.of(ClaimSnapshot.attributesOf("\\1"))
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

  private static void read(ClassAd slot, DaemonAddress startd, Consumer<ClaimSnapshot> consumer) {
    ClaimSnapshot.allOn(slot, startd).forEach(consumer);
  }

  private boolean isWanted(ClaimInfo claim) {
    return (query.states().isEmpty() || query.states().contains(claim.state()))
        && claim.age().compareTo(query.minimumAge()) >= 0
        && query.owner().orElse(claim.owner()).equals(claim.owner())
        && (!query.isMine() || isMine(claim));
  }

  private boolean isMine(ClaimInfo claim) {
    String me = identities.get(claim.startd());
    if (me == null) {
      try {
        me = UserNames.withoutDomain(startds.client(claim.startd()).user(deadline.half()));
      } catch (CodException e) {
        // One dead startd must not hide the pool. It likely knows us as the others do.
        me = identities.values().stream().findAny().orElseThrow(() -> e);
      }
      identities.put(claim.startd(), me);
    }
    return claim.owner().equals(me);
  }
}
