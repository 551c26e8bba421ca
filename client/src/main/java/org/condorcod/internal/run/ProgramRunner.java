package org.condorcod.internal.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.condorcod.ClaimRequest;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Spread;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.internal.claim.BulkCommands;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.claim.Claims;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.concurrent.Parallel;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.helper.SshdStreams;
import org.condorcod.internal.lease.LeaseRenewer;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.starter.StarterClient;
import org.jspecify.annotations.Nullable;

/** Runs programs: on a claim that the caller holds, or on claims of its own. Thread-safe. */
public final class ProgramRunner implements AutoCloseable {
  /** Each copy that is starting holds a few copies of one upload message. */
  private static final int STARTS_WITH_UPLOADS = 8;

  /**
   * A startd spawns one starter at a time, and copies that start together must tell theirs apart.
   */
  private static final int STARTS_FOR_EACH_STARTD = 12;

  private final Claims claims;
  private final HelperJobs helpers;
  private final LeaseRenewer leases;
  private @Nullable RunThreads threads;

  public ProgramRunner(Claims claims, HelperJobs helpers, LeaseRenewer leases) {
    this.claims = claims;
    this.helpers = helpers;
    this.leases = leases;
  }

  /** Starts the program on an idle claim, which is idle again once the program has ended. */
  public RunningCopy start(ClaimHandle claim, Program program) {
    return start(claim, new RunPlan(program, false), 0);
  }

  /** Starts the program on a claim that is released when it ends, or if it does not start. */
  RunningCopy startAndRelease(ClaimHandle claim, RunPlan plan) {
    try {
      plan.begin(1, threads());
      return launch(claim, plan, 0, true);
    } catch (CodException e) {
      throw notStarted(e, claim, true).failure().orElseThrow();
    }
  }

  RunningCopy start(ClaimHandle claim, RunPlan plan, int index) {
    reportSlots(List.of(claim), plan.program);
    plan.begin(1, threads());
    return launch(claim, plan, index, false);
  }

  /** Starts a copy on each idle claim, and leaves them. After an interrupt, none of them runs. */
  List<Outcome> startDetached(List<ClaimHandle> held, RunPlan plan, boolean releaseOnFailure) {
    plan.begin(held.size(), threads());
    Outcome[] results = new Outcome[held.size()];
    try {
      reportSlots(held, plan.program);
      Parallel.forEach(
          IntStream.range(0, held.size()).boxed().toList(),
          startsAtOnce(held, plan),
          Duration.ZERO,
          index -> {
            try {
              var claim = new ProgramClaim(held.get(index), false, helpers, leases, threads());
              new ProgramLauncher(helpers, threads(), claim, plan, index).launchDetached();
              results[index] = claim.blankOutcome();
            } catch (CodException e) {
              results[index] = notStarted(e, held.get(index), releaseOnFailure);
            }
          });
      return List.of(results);
    } catch (CodException e) {
      if (releaseOnFailure) {
        throw e.withClaimsLeft(BulkCommands.releaseAfterFailure(held));
      }
      List<ClaimHandle> started =
          IntStream.range(0, held.size())
              .filter(i -> results[i] != null && results[i].failure().isEmpty())
              .mapToObj(held::get)
              .toList();
      Interrupts.deferring(
          interrupted ->
              BulkCommands.forEach(started, claim -> claim.commands().deactivate(Vacate.GRACEFUL)));
      throw e;
    }
  }

  /** Claims slots, runs a copy of the program on each, and releases them whatever happens. */
  public List<Outcome> run(
      ClaimRequest request,
      Spread spread,
      Program program,
      CallSettings settings,
      Consumer<RunningCopy> started) {
    RunPlan plan = new RunPlan(program, spread.count() > 1);
    ClaimRequest leased = request.withLease(request.lease().orElse(ProgramLease.DEFAULT_LENGTH));
    List<ClaimHandle> held =
        spread.count() > 1
            ? claims.request(leased, spread, settings)
            : List.of(claims.request(leased, settings));
    return runCopies(held, plan, true, started);
  }

  /** Runs a copy of the program on each idle claim. They are idle again afterwards. */
  public List<Outcome> run(List<ClaimHandle> held, Program program, Consumer<RunningCopy> started) {
    return runCopies(held, new RunPlan(program, held.size() > 1), false, started);
  }

  private List<Outcome> runCopies(
      List<ClaimHandle> held, RunPlan plan, boolean thenRelease, Consumer<RunningCopy> started) {
    plan.begin(held.size(), threads());
    // The last copies may wait long for their turn to start.
    List<Optional<LeaseRenewer.Lease>> waiting =
        held.stream()
            .map(claim -> held.size() > 1 ? renewing(claim) : Optional.<LeaseRenewer.Lease>empty())
            .toList();
    Map<Integer, RunningCopy> running = new ConcurrentHashMap<>();
    Outcome[] results = new Outcome[held.size()];
    try {
      reportSlots(held, plan.program);
      Parallel.forEach(
          IntStream.range(0, held.size()).boxed().toList(),
          startsAtOnce(held, plan),
          Duration.ZERO,
          index -> {
            try {
              waiting.get(index).ifPresent(LeaseRenewer.Lease::stop);
              running.put(index, launch(held.get(index), plan, index, thenRelease));
            } catch (CodException e) {
              results[index] = notStarted(e, held.get(index), thenRelease);
            }
            Optional.ofNullable(running.get(index)).ifPresent(started);
          });
      running.values().forEach(copy -> copy.await(Deadline.never()));
      running.forEach((index, copy) -> results[index] = copy.result().join());
      return List.of(results);
    } catch (RuntimeException | Error e) {
      waiting.forEach(lease -> lease.ifPresent(LeaseRenewer.Lease::stop));
      RunningCopy.stopAll(List.copyOf(running.values()));
      running.forEach((index, copy) -> results[index] = copy.result().join());
      List<String> left = thenRelease ? releaseRest(held, results) : List.of();
      if (e instanceof CodException failure && !left.isEmpty()) {
        throw failure.withNote("Not released: " + String.join(" ", left)).withClaimsLeft(left);
      }
      throw e;
    }
  }

  static int startsAtOnce(List<ClaimHandle> held, RunPlan plan) {
    long startds = held.stream().map(claim -> claim.id().address()).distinct().count();
    return plan.uploads.bytes() > Script.PAYLOAD_BYTES / 4
        ? STARTS_WITH_UPLOADS
        : (int) Math.min(Parallel.THREADS, startds * STARTS_FOR_EACH_STARTD);
  }

  private static void reportSlots(List<ClaimHandle> claims, Program program) {
    program.slotListener().ifPresent(listener -> listener.accept(BulkCommands.slotsOf(claims)));
  }

  Optional<LeaseRenewer.Lease> renewing(ClaimHandle claim) {
    return claim
        .lease()
        .map(
            length ->
                leases.keep(
                    claim.id(), length, by -> claim.commands(by).renewClaim(), (id, cause) -> {}));
  }

  /** Has the starter of the claim's job start an sshd. */
  public SshdStreams openSsh(ClaimHandle claim) {
    Deadline deadline = claim.settings().deadline();
    HelperSite site = claim.site(claim.commands(deadline).findOwnJob(), deadline);
    StarterClient starter = claim.starter().orElseGet(() -> helpers.starterOf(site, deadline));
    try {
      return SshdStreams.start(starter, deadline);
    } catch (CodException e) {
      throw site.startd().here(e);
    }
  }

  @Override
  public synchronized void close() {
    if (threads != null) {
      threads.close();
    }
  }

  private RunningCopy launch(ClaimHandle handle, RunPlan plan, int index, boolean thenRelease) {
    Runnable leaveInput = () -> plan.input().ifPresent(feed -> feed.leave(index));
    try {
      var claim = new ProgramClaim(handle, thenRelease, helpers, leases, threads());
      Supervisor supervisor = new ProgramLauncher(helpers, threads(), claim, plan, index).launch();
      var copy = new RunningCopy(claim, supervisor, threads());
      var unused = copy.result().thenRun(leaveInput);
      plan.input().ifPresent(feed -> feed.listen(copy::wake));
      copy.wake();
      return copy;
    } catch (RuntimeException | Error e) {
      leaveInput.run();
      throw e;
    }
  }

  private static Outcome notStarted(CodException failure, ClaimHandle claim, boolean release) {
    Outcome result = Outcome.of(claim.id());
    result = claim.grant().flatMap(ad -> ad.string("Name")).map(result::withSlot).orElse(result);
    try {
      if (release) {
        claim.close();
      }
      return result.withFailure(failure);
    } catch (CodException e) {
      return result.withFailure(Failures.joined(List.of(failure, e)));
    }
  }

  /** Releases the claims that have no result. Returns the public ids of all that are left. */
  private static List<String> releaseRest(List<ClaimHandle> held, Outcome[] results) {
    List<ClaimHandle> neverBegun = new ArrayList<>();
    List<String> left = new ArrayList<>();
    for (int i = 0; i < results.length; i++) {
      if (results[i] == null) {
        neverBegun.add(held.get(i));
      } else {
        results[i].failure().ifPresent(failure -> left.addAll(failure.claimsLeft()));
      }
    }
    left.addAll(BulkCommands.releaseAfterFailure(neverBegun));

    return left;
  }

  private synchronized RunThreads threads() {
    if (threads == null) {
      threads = new RunThreads();
    }
    return threads;
  }
}
