package org.condorcod.internal.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.condorcod.error.CodException;
import org.condorcod.internal.claim.BulkCommands;
import org.condorcod.internal.claim.BulkSpec;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.claim.ClaimResult;
import org.condorcod.internal.claim.Claims;
import org.condorcod.internal.concurrent.Parallel;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.lease.LeaseRenewer;
import org.condorcod.internal.pool.RequestSpec;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/** Runs programs: on a claim that the caller holds, or on claims of its own. Thread-safe. */
public final class ProgramRunner implements AutoCloseable {
  /** Each copy that is starting holds a few copies of one upload message. */
  private static final int STARTS_WITH_UPLOADS = 8;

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
  public ProgramSupervisor start(ClaimHandle claim, ProgramSpec program) {
    RunPlan plan = new RunPlan(program, false);
    plan.begin(1, threads());
    return launch(claim, plan, 0, false);
  }

  /** Claims slots, runs a copy of the program on each, and releases them whatever happens. */
  public List<ClaimResult> run(
      RequestSpec request, BulkSpec bulk, ProgramSpec program, CallSettings settings) {
    RunPlan plan = new RunPlan(program, bulk.count() > 1);
    RequestSpec leased = request.withLease(request.lease().orElse(ProgramLease.DEFAULT_LENGTH));
    List<ClaimHandle> held =
        bulk.count() > 1
            ? claims.request(leased, bulk, settings)
            : List.of(claims.request(leased, settings));
    plan.begin(held.size(), threads());
    // The last copies may wait long for their turn to start.
    if (held.size() > 1) {
      held.forEach(claim -> claim.keepAlive(leased.lease().orElseThrow(), (id, cause) -> {}));
    }
    Map<Integer, ProgramSupervisor> running = new ConcurrentHashMap<>();
    ClaimResult[] results = new ClaimResult[held.size()];
    try {
      Parallel.forEach(
          IntStream.range(0, held.size()).boxed().toList(),
          plan.uploads.bytes() > Script.PAYLOAD_BYTES / 4 ? STARTS_WITH_UPLOADS : Parallel.THREADS,
          Duration.ZERO,
          index -> {
            try {
              held.get(index).stopRenewing();
              running.put(index, launch(held.get(index), plan, index, true));
            } catch (CodException e) {
              results[index] = releaseAfter(e, held.get(index));
            }
          });
      running.values().forEach(copy -> copy.await(Deadline.never()));
      running.forEach((index, copy) -> results[index] = copy.result().join());
      return List.of(results);
    } catch (RuntimeException | Error e) {
      List<String> left = stopAll(held, running, results);
      if (e instanceof CodException failure && !left.isEmpty()) {
        throw failure.withNote("Not released: " + String.join(" ", left)).withClaimsLeft(left);
      }
      throw e;
    }
  }

  /** Has the starter of the claim's job start an sshd. */
  public SshdStreams openSsh(ClaimHandle claim) {
    return SshdStreams.open(claim, helpers);
  }

  @Override
  public synchronized void close() {
    if (threads != null) {
      threads.close();
    }
  }

  private ProgramSupervisor launch(
      ClaimHandle claim, RunPlan plan, int index, boolean thenRelease) {
    Runnable leaveInput = () -> plan.input().ifPresent(feed -> feed.leave(index));
    try {
      ProgramSupervisor copy =
          new ProgramLauncher(helpers, threads(), claim, plan, index).launch(leases);
      var unused = copy.result().thenRun(leaveInput);
      return copy.follow(thenRelease);
    } catch (RuntimeException | Error e) {
      leaveInput.run();
      throw e;
    }
  }

  private static ClaimResult releaseAfter(CodException failure, ClaimHandle claim) {
    ClaimResult result = ClaimResult.of(claim.id());
    result = claim.grant().flatMap(ad -> ad.string("Name")).map(result::onSlot).orElse(result);
    try {
      claim.close();
      return result.withFailure(failure);
    } catch (CodException e) {
      return result.withFailure(ProgramSupervisor.joined(List.of(failure, e)));
    }
  }

  /** Ends the copies that run, and releases every claim. Returns the public ids of those left. */
  private static List<String> stopAll(
      List<ClaimHandle> held, Map<Integer, ProgramSupervisor> running, ClaimResult[] results) {
    ProgramSupervisor.stopAll(List.copyOf(running.values()));
    running.forEach((index, copy) -> results[index] = copy.result().join());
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
    neverBegun.forEach(ClaimHandle::stopRenewing);
    return left;
  }

  private synchronized RunThreads threads() {
    if (threads == null) {
      threads = new RunThreads();
    }
    return threads;
  }
}
