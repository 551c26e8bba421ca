package org.condorcod.internal.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.condorcod.ClaimRequest;
import org.condorcod.Spread;
import org.condorcod.WorkerOptions;
import org.condorcod.error.CodException;
import org.condorcod.internal.claim.BulkCommands;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.claim.Claims;
import org.condorcod.internal.concurrent.Parallel;
import org.condorcod.internal.lease.LeaseRenewer;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.text.Log;

/** Claims slots and starts workers on them. */
public record WorkerSupply(
    Claims claims,
    ProgramRunner runner,
    ClaimRequest request,
    WorkerOptions options,
    CallSettings settings) {
  private static final Log LOG = Log.of(WorkerSupply.class);

  /** Starts at least the spread's minimum, or else fails and leaves no claim. */
  List<Worker> start(Spread spread) {
    RunPlan plan = Worker.check(options.shared());
    List<ClaimHandle> held =
        spread.count() > 1
            ? claims.request(leased(), spread, settings)
            : List.of(claims.request(leased(), settings));
    // The last may wait long for their turn to start.
    Map<ClaimHandle, LeaseRenewer.Lease> waiting = new ConcurrentHashMap<>();
    held.forEach(claim -> waiting.put(claim, runner.renewing(claim).orElseThrow()));
    List<Worker> started = new CopyOnWriteArrayList<>();
    List<CodException> failures = new CopyOnWriteArrayList<>();
    try {
      options.slotListener().ifPresent(listener -> listener.accept(BulkCommands.slotsOf(held)));
      Parallel.forEach(
          held,
          ProgramRunner.startsAtOnce(held, plan),
          Duration.ZERO,
          claim -> {
            Objects.requireNonNull(waiting.remove(claim)).stop();
            try {
              started.add(new Worker(runner, claim, options.shared()));
            } catch (CodException e) {
              failures.add(e);
            }
          });
      if (started.size() < spread.minimum()) {
        throw Failures.joined(failures);
      }
      failures.forEach(failure -> LOG.warn("A worker did not start. " + failure.getMessage()));
      return started;
    } catch (RuntimeException | Error e) {
      waiting.values().forEach(LeaseRenewer.Lease::stop);
      List<String> left = new ArrayList<>(close(started));
      left.addAll(BulkCommands.releaseAfterFailure(List.copyOf(waiting.keySet())));
      failures.forEach(failure -> left.addAll(failure.claimsLeft()));
      if (e instanceof CodException failure && !left.isEmpty()) {
        throw failure.withClaimsLeft(left);
      }
      throw e;
    }
  }

  Worker startOne() {
    return new Worker(runner, claims.request(leased(), settings), options.shared());
  }

  /** Ends the workers together. Returns the claims that are left. */
  static List<String> close(List<Worker> workers) {
    RunningCopy.stopAll(workers.stream().map(worker -> worker.job).toList());
    return workers.stream().flatMap(worker -> worker.close().stream()).toList();
  }

  private ClaimRequest leased() {
    return request.withLease(request.lease().orElse(ProgramLease.DEFAULT_LENGTH));
  }
}
