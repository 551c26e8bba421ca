package org.condorcod.stub.internal.startd;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.expr.Value;
import org.jspecify.annotations.Nullable;

/** The slots of one run of the startd, and their ads (ResMgr.cpp). Guarded by its lock. */
final class Slots {
  private static final String USUAL =
      """
      MyType = "Machine"
      TargetType = "Job"
      Machine = "localhost"
      Arch = "X86_64"
      OpSys = "LINUX"
      Cpus = 1
      TotalSlotCpus = Cpus
      Memory = 2048
      Disk = 10000000
      LoadAvg = 0.0
      SlotType = "Static"
      State = "Unclaimed"
      Activity = "Idle"
      Start = true
      Requirements = START
      MachineMaxVacateTime = 600
      HasJICLocalConfig = true
      HasJICLocalStdin = true
      """;

  private static final Pattern NAME_OR_STRING =
      Pattern.compile("([A-Za-z_]\\w*)|\"(?:[^\"\\\\]++|\\\\.)*+\"");
  private static final ClassAd NOTHING = ClassAd.builder().build();

  private final List<Slot> inOrder = new ArrayList<>();
  private final NavigableSet<Slot> byLoad = new TreeSet<>(Slot.LEAST_CLAIMED_FIRST);
  private final InstantSource clock;
  private final Defects defects;
  private final boolean crashesInSubstr;
  private final ClassAd usual;
  private final ClassAd configured;

  /** Older startds add this only to what they send the collector. */
  private final ClassAd startTime;

  private @Nullable Shared shared;

  /** What all slots have in common, and what that was made from. */
  private record Shared(long time, boolean losesJobs, ClassAd ad) {}

  Slots(
      Settings settings, String address, Instant birthdate, InstantSource clock, Defects defects) {
    this.clock = clock;
    this.defects = defects;
    crashesInSubstr = settings.version().crashesInSubstr();
    configured = settings.attributes();
    startTime = ClassAd.builder().set("DaemonStartTime", birthdate.getEpochSecond()).build();
    usual =
        ClassAd.parse(USUAL).toBuilder()
            .set("MyAddress", address)
            .set("StartdIpAddr", address)
            .set("CondorVersion", settings.version().banner())
            .set("CondorPlatform", Settings.PLATFORM)
            .set("UidDomain", Settings.DOMAIN)
            .set("FileSystemDomain", Settings.DOMAIN)
            .set("TotalSlots", settings.slots())
            .set("TotalCpus", (double) totalCpus(settings))
            .setAll(settings.version().is25OrLater() ? startTime : NOTHING)
            .set("EnteredCurrentState", birthdate.getEpochSecond())
            .set("EnteredCurrentActivity", birthdate.getEpochSecond())
            .build();
    for (int id = 1; id <= settings.slots(); id++) {
      inOrder.add(new Slot(id, settings.slotAttributes().getOrDefault(id, NOTHING)));
    }
    byLoad.addAll(inOrder);
  }

  private static long totalCpus(Settings settings) {
    long usual = cpus(settings.attributes(), 1);
    return usual * settings.slots()
        + settings.slotAttributes().values().stream()
            .mapToLong(own -> cpus(own, usual) - usual)
            .sum();
  }

  private static long cpus(ClassAd slot, long otherwise) {
    return slot.integer("TotalSlotCpus").orElse(slot.integer("Cpus").orElse(otherwise));
  }

  /** What all slots share. */
  ClassAd machine() {
    long now = clock.instant().getEpochSecond();
    boolean losesJobs = defects.losesJobs();
    if (shared == null || shared.time() != now || shared.losesJobs() != losesJobs) {
      ClassAd.Builder ad = usual.toBuilder().set("MyCurrentTime", now).set("LastHeardFrom", now);
      if (!losesJobs) {
        ad.set("CODJobControlWorks", true); // Without it, our client decides by the version.
      }
      shared = new Shared(now, losesJobs, ad.setAll(configured).build());
    }
    return shared.ad();
  }

  /**
   * Of the slots that meet the request's Requirements, the one with the fewest COD claims, and then
   * with no batch claim.
   */
  Optional<Slot> choose(ClassAd request) {
    for (Slot slot : byLoad) {
      if (matches(request, slot, machine())) {
        return Optional.of(slot);
      }
    }
    return Optional.empty();
  }

  /** The slot with that name, which may lack the machine's part. */
  Optional<Slot> named(String name) {
    ClassAd machine = machine();
    return inOrder.stream()
        .filter(slot -> name.equals(slot.shortName()) || name.equals(slot.name(machine)))
        .findFirst();
  }

  void add(Claim claim) {
    byLoad.remove(claim.slot);
    claim.slot.add(claim);
    byLoad.add(claim.slot);
  }

  void remove(Claim claim) {
    byLoad.remove(claim.slot);
    claim.slot.remove(claim);
    byLoad.add(claim.slot);
  }

  /** The ads that meet the query's Requirements, cut down to its Projection and LimitResults. */
  List<ClassAd> query(ClassAd query, boolean collected, ClassAd statistics) {
    ClassAd machine = machine().toBuilder().setAll(collected ? startTime : statistics).build();
    Optional<Set<String>> fixed = query.string("Projection").map(Slots::names);
    long limit = query.integer("LimitResults").orElse(-1);
    List<ClassAd> ads = new ArrayList<>();
    for (Slot slot : inOrder) {
      if (ads.size() == limit) {
        break;
      }
      if (collected ? holdsIn(slot, machine, query) : matches(query, slot, machine)) {
        // Only a collector works out for each slot which attributes are wanted.
        Set<String> projection =
            fixed.orElseGet(() -> collected ? wanted(query, slot, machine) : Set.of());
        ads.add(projection.isEmpty() ? slot.ad(machine) : project(slot, machine, projection));
      }
    }
    return ads;
  }

  /** Whether the ad's Requirements hold with the slot as their target. True if it has none. */
  boolean matches(ClassAd ad, Slot slot, ClassAd machine) {
    return !ad.has("Requirements") || evaluate("Requirements", ad, slot, machine).isTrue();
  }

  /** A collector evaluates the constraint inside the slot's ad, where there is no TARGET. */
  private boolean holdsIn(Slot slot, ClassAd machine, ClassAd query) {
    String constraint = query.expr("Requirements").map(Expr::toString).orElse("true");
    return evaluate(constraint, scope(slot, machine), name -> null).isTrue();
  }

  private static Function<String, @Nullable String> scope(Slot slot, ClassAd machine) {
    return name -> slot.attribute(name, machine).map(Expr::toString).orElse(null);
  }

  private Set<String> wanted(ClassAd query, Slot slot, ClassAd machine) {
    return evaluate("Projection", query, slot, machine) instanceof Value.Text list
        ? names(list.value())
        : Set.of();
  }

  private Value evaluate(String attribute, ClassAd ad, Slot target, ClassAd machine) {
    return evaluate(
        "MY." + attribute,
        name -> ad.expr(name).map(Expr::toString).orElse(null),
        scope(target, machine));
  }

  private Value evaluate(
      String expression,
      Function<String, @Nullable String> my,
      Function<String, @Nullable String> target) {
    return crashesInSubstr
        ? SubstrCrash.evaluate(expression, my, target)
        : Evaluator.evaluate(expression, my, target);
  }

  private static Set<String> names(String list) {
    return new LinkedHashSet<>(
        Arrays.stream(list.split("[,\\s]+")).filter(n -> !n.isEmpty()).toList());
  }

  private static ClassAd project(Slot slot, ClassAd machine, Set<String> names) {
    ClassAd.Builder ad = ClassAd.builder();
    Deque<String> wanted = new ArrayDeque<>(names);
    Set<String> referredTo = new HashSet<>();
    for (String name = wanted.poll(); name != null; name = wanted.poll()) {
      Expr value = slot.attribute(name, machine).orElse(null);
      if (value != null) {
        ad.set(name, value);
        // As a real daemon does, it adds what the value refers to.
        NAME_OR_STRING
            .matcher(value.toString())
            .results()
            .map(found -> found.group(1))
            .filter(Objects::nonNull)
            .filter(referredTo::add)
            .forEach(wanted::add);
      }
    }
    return ad.build();
  }
}
