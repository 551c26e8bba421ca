package org.condorcod.internal.startd;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.condorcod.BatchImpact;
import org.condorcod.SlotInfo;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.expr.Value;
import org.condorcod.internal.text.UserNames;

/**
 * Who uses a slot's cores, as read from its ad.
 *
 * @param number its SlotID
 * @param claims the COD claims, without our helpers'
 * @param codCpus the cores that those count for
 */
public record SlotState(
    String name,
    String machine,
    long number,
    Kind kind,
    Batch batch,
    int cpus,
    int claims,
    long codCpus) {
  /** What {@link #of} reads, apart from the claims' labels. */
  public static final String ATTRIBUTES =
      "Name Machine SlotID State Activity Cpus TotalSlotCpus Memory PartitionableSlot DynamicSlot"
          + " Draining RemoteUser ChildRemoteUser CODClaims";

  /** How a slot is handed out to batch jobs. */
  public enum Kind {
    STATIC,
    PARTITIONABLE,
    DYNAMIC
  }

  /**
   * The batch system's side of a slot.
   *
   * @param cpus the cores that batch jobs hold, or are about to
   * @param users the owners of the jobs that run
   * @param refusesJobs whether the machine's policy keeps batch jobs away, as when its owner is at
   *     work
   */
  public record Batch(
      int cpus, long freeMemory, List<String> users, boolean draining, boolean refusesJobs) {}

  public static SlotState of(ClassAd ad) {
    return counting(name -> true, ad);
  }

  /**
   * The slot with only the COD claims that came before this one. Their names hold their numbers.
   */
  public static SlotState before(ClaimId claim, ClassAd ad) {
    String own = "COD" + claim.sequence();
    return counting(
        name ->
            name.length() == own.length() ? name.compareTo(own) < 0 : name.length() < own.length(),
        ad);
  }

  private static SlotState counting(Predicate<String> counts, ClassAd ad) {
    Kind kind =
        ad.bool("DynamicSlot").orElse(false)
            ? Kind.DYNAMIC
            : ad.bool("PartitionableSlot").orElse(false) ? Kind.PARTITIONABLE : Kind.STATIC;
    int shown = (int) number(ad, "Cpus").orElse(1);
    int cpus =
        kind == Kind.PARTITIONABLE
            ? Math.max(shown, (int) number(ad, "TotalSlotCpus").orElse(0))
            : shown;
    int claims = 0;
    long codCpus = 0;
    for (String name : ClaimSnapshot.codNames(ad)) {
      int counted = counts.test(name) ? ClaimLabel.of(name, ad).cpus() : 0;
      claims += Integer.signum(counted);
      codCpus += counted;
    }
    return new SlotState(
        ad.string("Name").orElse(""),
        ad.string("Machine").orElse(""),
        ad.integer("SlotID").orElse(0),
        kind,
        batchOf(ad, kind, cpus, shown),
        cpus,
        claims,
        codCpus);
  }

  /** A partitionable slot's Cpus and Memory are what its dynamic slots have left over. */
  private static Batch batchOf(ClassAd ad, Kind kind, int cpus, int shown) {
    String state = ad.string("State").orElse("");
    boolean taken = kind == Kind.DYNAMIC || state.equals("Matched") || SlotUse.hasBatchClaim(ad);
    var users = new TreeSet<String>();
    if (taken && !ad.string("Activity").equals(Optional.of("Idle"))) {
      ad.string("RemoteUser").map(UserNames::withoutDomain).ifPresent(users::add);
    } else if (ad.has("ChildRemoteUser")
        && evaluate("ChildRemoteUser", ad) instanceof Value.Items children) {
      for (Value child : children.values()) {
        if (child instanceof Value.Text user && !user.value().isEmpty()) {
          users.add(UserNames.withoutDomain(user.value()));
        }
      }
    }
    return new Batch(
        taken ? cpus : cpus - shown,
        taken ? 0 : (long) number(ad, "Memory").orElse(0),
        List.copyOf(users),
        state.equals("Drained") || ad.bool("Draining").orElse(false),
        state.equals("Owner"));
  }

  /** The value of an expression in the slot's ad, if that is a number or a truth value. */
  public static OptionalDouble number(ClassAd ad, String expression) {
    OptionalLong plain = ad.integer(expression);
    Value value = plain.isPresent() ? new Value.Int(plain.getAsLong()) : evaluate(expression, ad);
    if (value instanceof Value.Int whole) {
      return OptionalDouble.of((double) whole.value());
    } else if (value instanceof Value.Real real && !Double.isNaN(real.value())) {
      return OptionalDouble.of(real.value());
    }
    return value instanceof Value.Bool
        ? OptionalDouble.of(value.isTrue() ? 1 : 0)
        : OptionalDouble.empty();
  }

  private static Value evaluate(String expression, ClassAd ad) {
    return Evaluator.evaluate(
        expression, name -> null, name -> ad.expr(name).map(Expr::toString).orElse(null));
  }

  public int freeCpus() {
    return (int) Math.max(0, cpus - batch.cpus() - codCpus);
  }

  /** This slot with COD claims that count for that many cores. */
  public SlotState withCodCpus(long total) {
    return new SlotState(name, machine, number, kind, batch, cpus, claims, total);
  }

  /** What a user is told about a claim here that counts for that many cores. */
  public SlotInfo describe(int wanted) {
    BatchImpact impact = impact(wanted);
    boolean disturbs = impact == BatchImpact.SUSPENDS_JOB || impact == BatchImpact.CROWDS_JOBS;
    return SlotInfo.of(name, machine, freeCpus(), batch.freeMemory(), claims)
        .withImpact(impact, disturbs ? batch.users() : List.of())
        .withDraining(batch.draining());
  }

  private BatchImpact impact(int wanted) {
    if (kind != Kind.PARTITIONABLE) {
      return batch.users().isEmpty() ? BatchImpact.NONE : BatchImpact.SUSPENDS_JOB;
    }
    return batch.cpus() > 0 && freeCpus() < wanted
        ? BatchImpact.CROWDS_JOBS
        : BatchImpact.CLOSES_MACHINE;
  }
}
