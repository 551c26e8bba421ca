package org.condorcod.internal.claim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.condorcod.Outcome;
import org.condorcod.SlotInfo;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.concurrent.Parallel;

/** Sends one command to many claims in parallel. A failure on one does not stop the others. */
public final class BulkCommands {
  /** More than for our own commands, because a caller's action may do nothing but wait. */
  private static final int ACTION_THREADS = 64;

  private BulkCommands() {}

  /**
   * Gives a result for each claim, in the order of the list. After an interrupt no further claim is
   * begun, and the interrupt is the result of those that remain.
   */
  public static List<Outcome> forEach(List<ClaimHandle> claims, Consumer<ClaimHandle> command) {
    return forEach(claims, ClaimHandle::id, command, Parallel.THREADS, Interrupts::cancelled);
  }

  /** The same for an action that the library's caller gives. */
  public static <C> List<Outcome> forEach(
      List<C> claims, Function<C, ClaimId> id, Consumer<C> action) {
    Supplier<CodException> notBegun =
        () -> new CodException(Reason.CANCELLED, "Interrupted before anything was sent.");
    return forEach(claims, id, action, ACTION_THREADS, notBegun);
  }

  private static <C> List<Outcome> forEach(
      List<C> claims,
      Function<C, ClaimId> id,
      Consumer<C> action,
      int threads,
      Supplier<CodException> notBegun) {
    Outcome[] results = new Outcome[claims.size()];
    List<Integer> indexes = IntStream.range(0, claims.size()).boxed().toList();
    try {
      Parallel.forEach(
          indexes,
          threads,
          Duration.ZERO,
          i -> {
            results[i] = Outcome.of(id.apply(claims.get(i)));
            try {
              action.accept(claims.get(i));
            } catch (CodException e) {
              results[i] = results[i].withFailure(e);
            }
          });
    } catch (CodException interrupted) {
      for (int i : indexes) {
        if (results[i] == null) {
          results[i] = Outcome.of(id.apply(claims.get(i))).withFailure(notBegun.get());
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

  /** The slots of those claims that can be found, in the same order. */
  public static List<SlotInfo> slotsOf(List<ClaimHandle> claims) {
    Map<ClaimHandle, SlotInfo> slots = new ConcurrentHashMap<>();
    forEach(claims, claim -> claim.slot().ifPresent(slot -> slots.put(claim, slot)));
    return claims.stream().filter(slots::containsKey).map(slots::get).toList();
  }
}
