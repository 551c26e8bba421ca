package org.condorcod;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Releases claims that nobody will try again, and names each one that stays. */
final class Cleanup {
  private Cleanup() {}

  /** Releases the claim if it exists, on an interrupted thread too. */
  static void release(Claim claim, Vacate how) {
    boolean interrupted = Thread.interrupted();
    try {
      try {
        claim.releaseIfExists(how);
      } catch (CodException e) {
        // These two mean that the claim was still there when we looked, or that we did not.
        if (e.reason() != Reason.CONNECTION_LOST && !Thread.currentThread().isInterrupted()) {
          throw e;
        }
        interrupted |= Thread.interrupted();
        claim.releaseIfExists(how);
      }
    } catch (CodException e) {
      throw naming(claim, e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Releases each claim that exists. An interrupt leaves the rest, with that as their outcome. */
  static List<Outcome> releaseEach(List<Claim> claims, Vacate how) {
    Map<Claim, Outcome> outcomes = new ConcurrentHashMap<>();
    CodException stopped = null;
    try {
      Parallel.forEach(
          claims,
          Parallel.THREADS,
          Duration.ZERO,
          claim -> outcomes.put(claim, attempt(claim, how)));
    } catch (CodException e) {
      stopped = e;
    }
    List<Outcome> inOrder = new ArrayList<>();
    for (Claim claim : claims) {
      Outcome outcome = outcomes.get(claim);
      if (outcome == null) {
        CodException cause = stopped == null ? Polling.interrupted() : stopped;
        outcome = new Outcome(claim.id(), OptionalInt.empty(), naming(claim, cause));
      }
      inOrder.add(outcome);
    }
    return inOrder;
  }

  /** Releases each claim, on an interrupted thread too. Returns the public ids of those left. */
  static List<String> releaseAfterFailure(List<Claim> claims) {
    boolean interrupted = Thread.interrupted();
    List<String> left = new ArrayList<>();
    for (Outcome outcome : releaseEach(claims, Vacate.GRACEFUL)) {
      outcome.failure().ifPresent(failure -> left.addAll(failure.claimsLeft()));
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return left;
  }

  private static Outcome attempt(Claim claim, Vacate how) {
    try {
      claim.releaseIfExists(how);
      return new Outcome(claim.id(), OptionalInt.empty(), null);
    } catch (CodException e) {
      return new Outcome(claim.id(), OptionalInt.empty(), naming(claim, e));
    }
  }

  private static CodException naming(Claim claim, CodException failure) {
    List<String> left = new ArrayList<>(failure.claimsLeft());
    if (!left.contains(claim.id().toString())) {
      left.add(claim.id().toString());
    }
    return failure.withClaimsLeft(left);
  }
}
