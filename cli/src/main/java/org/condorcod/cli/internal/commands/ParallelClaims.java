package org.condorcod.cli.internal.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.condorcod.Claim;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Runs a command on many claims in parallel, where the library has no call that does so. */
final class ParallelClaims {
  private static final int MAX_THREADS = 64;

  private ParallelClaims() {}

  /** Returns a result for each claim, in order. An interrupt cancels the unfinished ones. */
  static List<ClaimResult> each(List<Claim> claims, Function<Claim, ClaimResult> command) {
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(claims.size(), MAX_THREADS));
    List<CompletableFuture<ClaimResult>> results = new ArrayList<>();
    for (Claim claim : claims) {
      results.add(CompletableFuture.supplyAsync(() -> attempt(claim, command), threads));
    }
    threads.shutdown();
    try {
      threads.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      List<Runnable> notStarted = threads.shutdownNow();
      for (int i = claims.size() - notStarted.size(); i < claims.size(); i++) {
        var cancelled = new CodException(Reason.CANCELLED, "Interrupted before anything was sent.");
        results.get(i).complete(ClaimResult.failure(claims.get(i).id(), cancelled));
      }
    }
    return results.stream().map(CompletableFuture::join).toList();
  }

  private static ClaimResult attempt(Claim claim, Function<Claim, ClaimResult> command) {
    try {
      return command.apply(claim);
    } catch (CodException e) {
      return ClaimResult.failure(claim.id(), e);
    }
  }
}
