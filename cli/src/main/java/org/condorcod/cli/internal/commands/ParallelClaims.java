package org.condorcod.cli.internal.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.condorcod.Claim;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;

/** Runs a command on many claims in parallel, where the library has no call that does so. */
public final class ParallelClaims {
  private static final int MAX_THREADS = 64;

  private ParallelClaims() {}

  /** Returns a result for each claim, in order. An interrupt cancels the unfinished ones. */
  static List<ClaimResult> each(List<Claim> claims, Function<Claim, ClaimResult> command) {
    return map(claims, MAX_THREADS, command, ClaimResult::failure);
  }

  /** The same for any type of result. It keeps the thread's interrupt flag. */
  public static <R> List<R> map(
      List<Claim> claims,
      int maxThreads,
      Function<Claim, R> command,
      BiFunction<ClaimId, CodException, R> onFailure) {
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(claims.size(), maxThreads));
    List<CompletableFuture<R>> results = new ArrayList<>();
    for (Claim claim : claims) {
      results.add(
          CompletableFuture.supplyAsync(
              () -> {
                try {
                  return command.apply(claim);
                } catch (CodException e) {
                  return onFailure.apply(claim.id(), e);
                }
              },
              threads));
    }
    threads.shutdown();
    try {
      threads.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      int notStarted = threads.shutdownNow().size();
      for (int i = claims.size() - notStarted; i < claims.size(); i++) {
        var cancelled = new CodException(Reason.CANCELLED, "Interrupted before anything was sent.");
        results.get(i).complete(onFailure.apply(claims.get(i).id(), cancelled));
      }
    }
    return results.stream().map(CompletableFuture::join).toList();
  }
}
