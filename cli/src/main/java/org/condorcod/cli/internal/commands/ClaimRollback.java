package org.condorcod.cli.internal.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.condorcod.Claim;
import org.condorcod.error.CodException;

/** Gives back new claims whose ids nobody will ever see. */
final class ClaimRollback {
  private static final int AT_ONCE = 16;

  private ClaimRollback() {}

  /** Releases each claim, and returns the failure with what came of that. */
  static CodException release(List<Claim> claims, CodException why) {
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(claims.size(), AT_ONCE));
    List<CompletableFuture<Boolean>> released = new ArrayList<>();
    for (Claim claim : claims) {
      released.add(
          CompletableFuture.runAsync(claim::close, threads)
              .handle((done, failure) -> failure == null));
    }
    threads.shutdown();
    List<String> left = new ArrayList<>();
    for (int i = 0; i < claims.size(); i++) {
      if (!released.get(i).join()) {
        left.add(claims.get(i).id().toString());
      }
    }
    String outcome =
        !left.isEmpty()
            ? " Releasing what was claimed failed too."
            : claims.size() == 1
                ? " The claim has been released."
                : " The claims have been released.";
    return new CodException(why.reason(), why.getMessage() + outcome, why).withClaimsLeft(left);
  }
}
