package org.condorcod.internal.claim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.condorcod.Spread;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Parallel;
import org.condorcod.internal.pool.Placement;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** Makes many claims in parallel, and releases them if they are too few. */
final class BulkRequest {
  private static final Log LOG = Log.of(BulkRequest.class);

  /** After an interrupt, requests in flight get this long to finish: then their ids are known. */
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(1);

  private final Spread spread;
  private final Deadline deadline;
  private final Function<Grant, ClaimHandle> toHandle;

  /** By their turn, which for one claim on each machine is that of the machines' names. */
  private final SortedMap<Integer, ClaimHandle> claims = new TreeMap<>();

  private final SortedMap<Integer, CodException> missed = new TreeMap<>();
  private final Set<String> possiblyLeft = new LinkedHashSet<>();
  private @Nullable CodException failure;
  private int wanted;

  BulkRequest(Spread spread, Deadline deadline, Function<Grant, ClaimHandle> toHandle) {
    this.spread = spread;
    this.deadline = deadline;
    this.toHandle = toHandle;
  }

  List<ClaimHandle> claimAll(Placement slots) {
    boolean everyMachine = spread.missedMachineListener().isPresent();
    Map<String, Placement> machines = everyMachine ? slots.byMachine() : Map.of();
    List<Placement> turns =
        everyMachine ? List.copyOf(machines.values()) : Collections.nCopies(spread.count(), slots);
    wanted = turns.size();
    if (wanted < spread.minimum() || wanted > spread.count()) {
      throw new CodException(
          wanted < spread.minimum() ? Reason.NO_MATCHING_SLOT : Reason.LIMIT_EXCEEDED,
          wanted
              + " machines match, but the call is for "
              + spread.minimum()
              + " to "
              + spread.count()
              + ".");
    }
    try {
      Parallel.forEach(
          IntStream.range(0, wanted).boxed().toList(),
          Parallel.THREADS,
          TIME_TO_FINISH,
          // The claims wait for a silent machine, so it does not get all the time.
          turn ->
              claimOne(turn, turns.get(turn), machines.size() > 1 ? deadline.half() : deadline));
      List<String> names = List.copyOf(machines.keySet());
      spread
          .missedMachineListener()
          .ifPresent(
              listener -> missed.forEach((turn, why) -> listener.accept(names.get(turn), why)));
    } catch (CodException e) {
      throw giveUp(e);
    } catch (RuntimeException | Error e) {
      BulkCommands.releaseAfterFailure(List.copyOf(claims.values())); // A listener threw.
      throw e;
    }
    if (failure != null && claims.size() < spread.minimum()) {
      throw giveUp(failure);
    }
    if (failure != null && !everyMachine) {
      LOG.warn(tally() + ": " + failure.getMessage());
    }
    if (!leftBehind().isEmpty()) {
      LOG.warn("Lost replies may have left these claims: " + String.join(" ", leftBehind()));
    }
    return List.copyOf(claims.values());
  }

  private void claimOne(int turn, Placement slots, Deadline within) {
    if (isHopeless()) {
      return;
    }
    Grant grant;
    try {
      grant = slots.claim(within);
    } catch (CodException e) {
      failed(turn, e);
      return;
    }
    granted(turn, toHandle.apply(grant));
  }

  private synchronized boolean isHopeless() {
    return missed.size() > wanted - spread.minimum();
  }

  private synchronized void granted(int turn, ClaimHandle claim) {
    claims.put(turn, claim);
    spread.listener().accept(claims.size());
  }

  private synchronized void failed(int turn, CodException e) {
    failure = failure == null || !e.claimsLeft().isEmpty() ? e : failure;
    possiblyLeft.addAll(e.claimsLeft());
    missed.put(turn, e);
  }

  /**
   * The query after one lost grant also sees those that were still on their way to other threads.
   */
  private List<String> leftBehind() {
    claims.values().forEach(claim -> possiblyLeft.remove(claim.id().toString()));
    return new ArrayList<>(possiblyLeft);
  }

  private CodException giveUp(CodException cause) {
    List<String> left = leftBehind();
    left.addAll(BulkCommands.releaseAfterFailure(List.copyOf(claims.values())));
    if (claims.isEmpty()) {
      return cause.withClaimsLeft(left);
    }
    String fate = left.isEmpty() ? ", and released." : ". Left behind: " + String.join(" ", left);
    return cause.withNote(tally() + fate).withClaimsLeft(left);
  }

  private String tally() {
    return claims.size() + " of " + wanted + " claims were granted";
  }
}
