package org.condorcod.internal.run;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.condorcod.ClaimRequest;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Spread;
import org.condorcod.error.CodException;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.claim.Claims;
import org.condorcod.internal.concurrent.Parallel;
import org.condorcod.internal.startd.CallSettings;

/** Starts programs that go on without a client, and comes back to them. Thread-safe. */
public record DetachedJobs(Claims claims, ProgramRunner runner) {
  private static final Duration DEFAULT_LEASE = Duration.ofHours(12);

  /** The others wait their turn, and lose nothing by that: their output is stored. */
  private static final int FOLLOWED_AT_ONCE = 64;

  /** How far a visit goes. */
  public enum Visit {
    /** Relay the output so far. */
    LOOK,
    /** Relay it to the end, and fetch the downloads. */
    FETCH,
    /** Then also remove the folder and release the claim. */
    FETCH_AND_REMOVE
  }

  /** Claims slots and starts a copy on each. The claim of one that does not start is released. */
  public List<Outcome> start(
      ClaimRequest request, Spread spread, Program program, CallSettings settings) {
    RunPlan plan = RunPlan.detached(program, spread.count() > 1);
    ClaimRequest leased = request.withLease(request.lease().orElse(DEFAULT_LEASE));
    List<ClaimHandle> held =
        spread.count() > 1
            ? claims.request(leased, spread, settings)
            : List.of(claims.request(leased, settings));
    return runner.startDetached(held, plan, true);
  }

  /** Starts a copy on each idle claim. */
  public List<Outcome> start(List<ClaimHandle> held, Program program) {
    RunPlan plan = RunPlan.detached(program, held.size() > 1);
    held.forEach(claim -> claim.setLease(claim.lease().orElse(DEFAULT_LEASE)));
    return runner.startDetached(held, plan, false);
  }

  /**
   * Removes nothing unless the results of all the jobs have arrived, so that it can be repeated.
   *
   * @param wanted stands for the streams and downloads. Its command is not run
   */
  public List<Outcome> attach(List<ClaimHandle> held, Program wanted, Visit visit) {
    List<Integer> indexes = IntStream.range(0, held.size()).boxed().toList();
    List<DetachedJob> jobs =
        indexes.stream()
            .map(i -> new DetachedJob(claims, runner, held.get(i), wanted, i, held.size() > 1))
            .toList();
    Outcome[] results = held.stream().map(claim -> Outcome.of(claim.id())).toArray(Outcome[]::new);
    var failed = new AtomicBoolean();
    Consumer<IntConsumer> forEachJob =
        step ->
            Parallel.forEach(
                indexes,
                FOLLOWED_AT_ONCE,
                Duration.ZERO,
                i -> {
                  try {
                    step.accept(i);
                  } catch (CodException e) {
                    failed.set(true);
                    List<CodException> all =
                        Stream.concat(Stream.of(e), results[i].failure().stream()).toList();
                    results[i] =
                        results[i].withFailure(jobs.get(i).withFolder(Failures.joined(all)));
                  }
                });
    Set<Integer> ended = ConcurrentHashMap.newKeySet();
    forEachJob.accept(
        i -> {
          results[i] = visit == Visit.LOOK ? jobs.get(i).look() : jobs.get(i).follow();
          ended.add(i);
        });
    // Copies of different runs may have the same index, and must not share a folder.
    boolean ownIndexes =
        ended.stream()
                .map(i -> jobs.get(i).copy())
                .filter(OptionalInt::isPresent)
                .distinct()
                .count()
            == ended.size();
    forEachJob.accept(
        i -> {
          if (visit != Visit.LOOK && ended.contains(i)) {
            jobs.get(i)
                .download(ownIndexes || jobs.size() == 1 ? jobs.get(i).copy() : OptionalInt.of(i));
          }
        });
    if (visit == Visit.FETCH_AND_REMOVE && !failed.get()) {
      forEachJob.accept(i -> jobs.get(i).remove());
    }
    return List.of(results);
  }
}
