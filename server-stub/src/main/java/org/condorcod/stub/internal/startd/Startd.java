package org.condorcod.stub.internal.startd;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.condorcod.classad.ClassAd;
import org.condorcod.stub.internal.job.Starter;
import org.condorcod.stub.internal.job.StarterPorts;
import org.condorcod.stub.internal.job.Starters;

/** The commands of a startd, one at a time as in the real one (command.cpp, cod_mgr.cpp). */
public final class Startd {
  /** A claim at one moment. */
  public record Snapshot(
      String id,
      String slot,
      String owner,
      State state,
      Optional<Instant> leaseEnd,
      Optional<ProcessHandle> starter) {
    @Override
    public String toString() {
      return slot + " " + state; // never the id, which holds a key
    }
  }

  /** The values of STATISTICS_TO_PUBLISH that ask for the daemon's detailed statistics. */
  private static final Pattern DETAILED = Pattern.compile("(?i)\\b(DC|ALL):[23]");

  private final Settings settings;
  private final String address;
  private final StubClock clock;
  private final Defects defects;
  private final Replies replies;
  private final Starters starters;
  private final Activator activator;

  // Stubs and real startds on one machine see each other's processes, so keep their numbers apart.
  private final long sequenceBase = ThreadLocalRandom.current().nextInt(1_000_000);

  private ClaimTable claims;
  private boolean stopped;

  /** A startd at that address, with no claims. */
  public Startd(
      Settings settings, String address, StarterPorts ports, StubClock clock, Defects defects) {
    this.settings = settings;
    this.address = address;
    this.clock = clock;
    this.defects = defects;
    replies = new Replies(settings.version().banner());
    starters = new Starters(settings.version(), settings.configuration(), ports, clock);
    activator = new Activator(settings, defects, starters, clock, this::jobEnded);
    claims = new ClaimTable(settings, address, sequenceBase, clock, defects);
  }

  /**
   * Carries out a CA_ command of that user. Where a real startd would hang up with no reply, this
   * or the future throws {@link CancellationException}.
   */
  public synchronized CompletableFuture<ClassAd> command(ClassAd request, String user) {
    if (stopped) {
      throw new CancellationException();
    }
    claims.runTimers();
    try {
      String command =
          request
              .string("Command")
              .orElseThrow(
                  () -> Refusal.invalidRequest("Command not specified in request ClassAd"));
      return switch (command.toUpperCase(Locale.ROOT)) {
        case "CA_REQUEST_CLAIM" -> completedFuture(request(request, user));
        case "CA_ACTIVATE_CLAIM" ->
            onClaim(request, user, claim -> activator.activate(claims, claim, request));
        case "CA_SUSPEND_CLAIM" -> onClaim(request, user, Claim::suspend);
        case "CA_RESUME_CLAIM" -> onClaim(request, user, Claim::resume);
        case "CA_RENEW_LEASE_FOR_CLAIM" -> onClaim(request, user, claims.leases::renew);
        case "CA_DEACTIVATE_CLAIM" -> endJob(request, user, false);
        case "CA_RELEASE_CLAIM" -> endJob(request, user, true);
        default -> throw Refusal.invalidRequest("Unknown command (" + command + ") in ClassAd");
      };
    } catch (Refusal refusal) {
      return completedFuture(replies.refused(refusal));
    }
  }

  /** A Failure reply with this message, for an injected fault. */
  public ClassAd failure(String message) {
    return replies.refused(Refusal.failure(message));
  }

  /** The client has hung up before its deactivate or release was answered: the claim is deleted. */
  public synchronized void abandon(String id, CompletableFuture<ClassAd> reply) {
    Claim claim = claims.named(ClaimTable.withoutKey(id));
    if (claim != null && !reply.isDone()) {
      claims.remove(claim);
    }
  }

  /** The slots' ads that the query asks for, from the startd or as the collector has them. */
  public synchronized List<ClassAd> query(ClassAd query, boolean collected) {
    claims.runTimers();
    ClassAd.Builder statistics = ClassAd.builder();
    boolean asked = DETAILED.matcher(query.string("STATISTICS_TO_PUBLISH").orElse("")).find();
    if (asked && !collected && starters.created() > 0) {
      statistics.set("DCCreate_ProcessTot", starters.created());
    }
    return claims.slots.query(query, collected, statistics.build());
  }

  /** The pid of the process that is the parent of all starters. A restart changes it. */
  public synchronized long pid() throws IOException {
    if (stopped) {
      throw new CancellationException();
    }
    return starters.startdPid();
  }

  /** Whether a batch job on the slot of that name would be suspended; empty if there is no slot. */
  public synchronized Optional<Boolean> isBatchJobSuspended(String slot) {
    claims.runTimers();
    return claims.slots.named(slot).map(named -> named.isBatchJobSuspended(claims.slots.machine()));
  }

  /** Every claim, oldest first. */
  public synchronized List<Snapshot> claims() {
    claims.runTimers();
    return claims.all().stream().map(this::snapshot).toList();
  }

  /** The claim whose id, up to its last '#', is this text. */
  public synchronized Optional<Snapshot> claim(String idWithoutKey) {
    claims.runTimers();
    return Optional.ofNullable(claims.named(idWithoutKey)).map(this::snapshot);
  }

  /** Does what is due. Call it a few times a second. */
  public synchronized void tick() {
    claims.runTimers();
    starters.checkForKilledStarters();
  }

  /** Puts the clock forward, and does what is then due. */
  public synchronized void advance(Duration by) {
    clock.advance(by);
    claims.runTimers();
  }

  /** Drops every claim, kills every job, and starts again with a later start time. */
  public synchronized void restart() {
    dropEverything();
    if (clock.instant().getEpochSecond() == claims.birthdate.getEpochSecond()) {
      clock.advance(Duration.ofSeconds(1));
    }
    claims = new ClaimTable(settings, address, sequenceBase, clock, defects);
  }

  /** Drops every claim and kills every job, and serves no more commands. */
  public synchronized void stop() {
    stopped = true;
    dropEverything();
  }

  private void dropEverything() {
    List.copyOf(claims.all()).forEach(claims::remove);
    starters.killAll();
  }

  private ClassAd request(ClassAd request, String user) throws Refusal {
    String type =
        request
            .string("ClaimType")
            .orElseThrow(() -> Refusal.invalidRequest("No ClaimType in ClassAd"));
    if (type.equalsIgnoreCase("Opportunistic")) {
      throw Refusal.invalidRequest("ClaimType (" + type + ") not supported by this startd");
    }
    if (!type.equalsIgnoreCase("COD")) {
      throw Refusal.invalidRequest("Unrecognized ClaimType (" + type + ") in request ClassAd");
    }
    if (!settings.codUsers().test(user)) {
      throw Refusal.notAuthorized(
          "User '" + user + "' is not authorized for using COD at this machine");
    }
    boolean cut = settings.version().isBefore9() || defects.cutsAddressInIds();
    String addressInId = cut ? address.substring(0, address.indexOf('?')) + ">" : address;
    Claim claim = claims.add(request, user, addressInId);
    return replies.granted(claim.slot.ad(claims.slots.machine()), claim.id);
  }

  private interface Step {
    void take(Claim claim) throws Refusal;
  }

  private CompletableFuture<ClassAd> onClaim(ClassAd request, String user, Step step)
      throws Refusal {
    step.take(claimOf(request, user));
    return completedFuture(replies.success());
  }

  private Claim claimOf(ClassAd request, String user) throws Refusal {
    Claim claim = claims.find(request.string("ClaimId").orElseThrow(CancellationException::new));
    if (!claim.owner.equals(user)) {
      throw Refusal.notAuthorized("User '" + user + "' does not match the owner of this claim");
    }
    String named = request.string("Owner").orElse(user);
    if (!named.equals(user)) {
      throw Refusal.failure(
          ("Owner specified in ClassAd as '%s' yet request sent by user '%s', possible security"
                  + " attack, request refused!")
              .formatted(named, user));
    }
    return claim;
  }

  private CompletableFuture<ClassAd> endJob(ClassAd request, String user, boolean release)
      throws Refusal {
    Claim claim = claimOf(request, user);
    if (claim.pending != null) {
      claim.pending.reply().cancel(false); // A second caller cuts off the first.
      claim.pending = null;
    }
    if (claim.state() == State.IDLE) {
      if (!release) {
        throw Refusal.invalidState("Cannot deactivate a claim that is not active (Idle)");
      }
      claims.remove(claim);
      return completedFuture(replies.success(State.IDLE));
    }
    CompletableFuture<ClassAd> reply = new CompletableFuture<>();
    claim.pending = new Claim.Pending(release, claim.state(), reply);
    claims.evict(claim, request.string("VacateType").orElse("").equalsIgnoreCase("Graceful"));
    return reply;
  }

  private synchronized void jobEnded(Claim claim, Starter starter) {
    Activation job = claim.job();
    if (job == null || !job.starter().equals(starter)) {
      return;
    }
    Claim.Pending pending = claim.pending;
    claim.pending = null;
    claim.run(null);
    if (claims.has(claim)) {
      claim.slot.resumeBatchJobIfFree();
    }
    if (claim.expired || (pending != null && pending.release())) {
      claims.remove(claim);
    }
    if (pending != null) {
      pending.reply().complete(replies.success(pending.lastState()));
    }
  }

  private Snapshot snapshot(Claim claim) {
    return new Snapshot(
        claim.id,
        claim.slot.name(claims.slots.machine()),
        claim.owner,
        claim.state(),
        Optional.ofNullable(claim.leaseEnd),
        Optional.ofNullable(claim.job()).map(job -> job.starter().handle()));
  }
}
