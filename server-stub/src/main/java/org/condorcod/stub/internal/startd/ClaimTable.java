package org.condorcod.stub.internal.startd;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.wire.RandomBytes;
import org.condorcod.stub.internal.StubLimits;
import org.jspecify.annotations.Nullable;

/** The claims of one run of the startd, from request to removal. Guarded by its lock. */
final class ClaimTable {
  private static final RandomBytes RANDOM = new RandomBytes(new SecureRandom());
  final Instant birthdate;
  final Slots slots;
  final Leases leases;

  private final Settings settings;
  private final InstantSource clock;

  /** By the part of the id before its last '#', which also names the id's session. */
  private final Map<String, Claim> claims = new LinkedHashMap<>();

  private final Set<Claim> evicting = new HashSet<>();
  private long lastSequence;

  ClaimTable(
      Settings settings, String address, long lastSequence, InstantSource clock, Defects defects) {
    this.settings = settings;
    this.clock = clock;
    this.lastSequence = lastSequence;
    birthdate = clock.instant();
    slots = new Slots(settings, address, birthdate, clock, defects);
    leases = new Leases(clock);
  }

  Collection<Claim> all() {
    return claims.values();
  }

  Claim add(ClassAd request, String owner, String addressInId) throws Refusal {
    Slot slot = slots.choose(request).orElse(null);
    if (slot == null) {
      String requirements = request.expr("Requirements").orElseThrow().toString();
      throw Refusal.failure("Can't find Resource matching Requirements (" + requirements + ")");
    }
    if (claims.size() >= StubLimits.CLAIMS) {
      throw Refusal.failure("Can't create new COD claim");
    }
    byte[] key = RANDOM.next(settings.version().isBefore9() ? 20 : 32);
    String name = addressInId + "#" + birthdate.getEpochSecond() + "#" + ++lastSequence;
    String id = name + "#" + settings.sessionInfo() + HexFormat.of().formatHex(key);
    Claim claim = new Claim(id, lastSequence, slot, owner, clock);
    claim.leaseSeconds = request.integer("JobLeaseDuration").orElse(-1);
    claims.put(name, claim);
    slots.add(claim);
    leases.renew(claim);
    return claim;
  }

  Claim find(String id) throws Refusal {
    Claim claim = named(withoutKey(id));
    if (claim == null || !claim.id.equals(id)) {
      throw Refusal.failure("ClaimID (" + id + ") not found");
    }
    return claim;
  }

  boolean has(Claim claim) {
    return claims.containsKey(withoutKey(claim.id));
  }

  @Nullable Claim named(String idWithoutKey) {
    return claims.get(idWithoutKey);
  }

  /** Forgets the claim, and hangs up on a client that waits for it. Its job, if any, runs on. */
  void remove(Claim claim) {
    if (claims.remove(withoutKey(claim.id), claim)) {
      slots.remove(claim);
      leases.cancel(claim);
      evicting.remove(claim);
    }
    if (claim.pending != null) {
      claim.pending.reply().cancel(false);
    }
  }

  void evict(Claim claim, boolean gracefully) {
    claim.evict(gracefully);
    Activation job = claim.job();
    if (settings.version().isBefore9() && job != null && !job.lost()) {
      // 8.8 takes the time to vacate from the slot's batch claim, and the stub's slots have none.
      job.starter().kill();
    }
    evicting.add(claim);
  }

  /** Ends the claims whose lease is over, and kills the jobs whose time to vacate is over. */
  void runTimers() {
    for (Claim claim = leases.pollExpired(); claim != null; claim = leases.pollExpired()) {
      if (claim.state() == State.IDLE) {
        remove(claim);
      } else {
        claim.expired = true;
        claim.evict(false);
      }
    }
    evicting.removeIf(claim -> claim.state() != State.VACATING);
    for (Claim claim : evicting) {
      long allowed = slots.machine().integer("MachineMaxVacateTime").orElse(0);
      if (Duration.between(claim.entered(), clock.instant()).toSeconds() >= allowed) {
        claim.evict(false);
      }
    }
  }

  static String withoutKey(String id) {
    return id.substring(0, Math.max(0, id.lastIndexOf('#')));
  }
}
