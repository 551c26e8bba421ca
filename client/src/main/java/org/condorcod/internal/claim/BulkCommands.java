package org.condorcod.internal.claim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.condorcod.Outcome;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.concurrent.Parallel;

/** Sends one command to many claims in parallel. A failure on one does not stop the others. */
public final class BulkCommands {
  private BulkCommands() {}

  /**
   * Gives a result for each claim, in the order of the list. After an interrupt no further claim is
   * begun, and the interrupt is the result of those that remain.
   */
  public static List<Outcome> forEach(List<ClaimHandle> claims, Consumer<ClaimHandle> command) {
    Outcome[] results = new Outcome[claims.size()];
    List<Integer> indexes = IntStream.range(0, claims.size()).boxed().toList();
    try {
      Parallel.forEach(
          indexes,
          Parallel.THREADS,
          Duration.ZERO,
          i -> results[i] = attempt(claims.get(i), command));
    } catch (CodException stopped) {
      for (int i : indexes) {
        if (results[i] == null) {
          results[i] = Outcome.of(claims.get(i).id()).withFailure(stopped);
        }
      }
    }
    return List.of(results);
  }

  /** Releases each claim that exists. The failure for a claim that stays names it. */
  public static List<Outcome> release(List<ClaimHandle> claims, Vacate how) {
    List<Outcome> results = new ArrayList<>();
    for (Outcome result : forEach(claims, claim -> claim.releaseIfExists(how))) {
      ClaimHandle claim = claims.get(results.size());
      results.add(
          result.failure().map(claim::asLeftBehind).map(result::withFailure).orElse(result));
    }
    return List.copyOf(results);
  }

  /** Releases each claim, on an interrupted thread too. Returns the public ids of those left. */
  public static List<String> releaseAfterFailure(List<ClaimHandle> claims) {
    List<String> left = new ArrayList<>();
    for (Outcome result : Interrupts.deferring(brief -> release(claims, Vacate.GRACEFUL))) {
      result.failure().ifPresent(failure -> left.addAll(failure.claimsLeft()));
    }
    return left;
  }

  private static Outcome attempt(ClaimHandle claim, Consumer<ClaimHandle> command) {
    try {
      command.accept(claim);
      return Outcome.of(claim.id());
    } catch (CodException e) {
      return Outcome.of(claim.id()).withFailure(e);
    }
  }
}
