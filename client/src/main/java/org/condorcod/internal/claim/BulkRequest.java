package org.condorcod.internal.claim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.condorcod.ClaimRequest;
import org.condorcod.Spread;
import org.condorcod.error.CodException;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Parallel;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.pool.ClaimRequester;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * Makes many claims in parallel, taking the matching slots in turn and skipping startds that fail.
 */
final class BulkRequest {
  private static final Log LOG = Log.of(BulkRequest.class);

  /** After an interrupt, requests in flight get this long to finish: then their ids are known. */
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(1);

  private final ClaimRequest request;
  private final Function<Grant, ClaimHandle> toHandle;
  private final Spread spread;
  private final ClaimRequester requester;
  private final Deadline deadline;
  private final List<ClaimHandle> claims = new ArrayList<>();
  private final List<Located> startds = new ArrayList<>();
  private final Set<String> possiblyLeft = new LinkedHashSet<>();
  private @Nullable CodException failure;
  private int nextStartd;
  private int missed;

  BulkRequest(
      ClaimRequester requester,
      ClaimRequest request,
      Spread spread,
      Deadline deadline,
      Function<Grant, ClaimHandle> toHandle) {
    this.requester = requester;
    this.request = request;
    this.spread = spread;
    this.deadline = deadline;
    this.toHandle = toHandle;
  }

  List<ClaimHandle> claimAll() {
    startds.addAll(requester.candidates(request, spread.count(), deadline));
    try {
      Parallel.forEach(
          Collections.nCopies(spread.count(), request),
          Parallel.THREADS,
          TIME_TO_FINISH,
          this::claimOne);
    } catch (CodException e) {
      throw giveUp(e);
    } catch (RuntimeException | Error e) {
      BulkCommands.releaseAfterFailure(claims); // The progress listener threw.
      throw e;
    }
    if (failure != null && claims.size() < spread.minimum()) {
      throw giveUp(failure);
    }
    if (failure != null && claims.size() < spread.count()) {
      LOG.warn(tally() + ": " + failure.getMessage());
    }
    if (!leftBehind().isEmpty()) {
      LOG.warn("Lost replies may have left these claims: " + String.join(" ", leftBehind()));
    }
    return List.copyOf(claims);
  }

  private void claimOne(ClaimRequest wanted) {
    for (Located startd = next(); startd != null; startd = next()) {
      try {
        boolean hasOther = hasOtherThan(startd);
        Deadline turn = hasOther ? deadline.half() : deadline;
        granted(toHandle.apply(requester.requestFrom(startd, wanted, hasOther, turn)));
        return;
      } catch (CodException e) {
        if (!failedAt(startd, e)) {
          return;
        }
      }
    }
  }

  private synchronized @Nullable Located next() {
    boolean hopeless = missed > spread.count() - spread.minimum();
    return hopeless ? null : startds.get(nextStartd++ % startds.size());
  }

  private synchronized boolean hasOtherThan(Located startd) {
    return startds.stream().anyMatch(other -> !other.equals(startd));
  }

  private synchronized void granted(ClaimHandle claim) {
    claims.add(claim);
    spread.listener().accept(claims.size());
  }

  /** Returns whether to try this claim elsewhere. */
  private synchronized boolean failedAt(Located startd, CodException e) {
    failure = failure == null || !e.claimsLeft().isEmpty() ? e : failure;
    possiblyLeft.addAll(e.claimsLeft());
    if (ClaimRequester.mayTryElsewhere(e, deadline) && hasOtherThan(startd)) {
      startds.removeIf(startd::equals);
      return true;
    }
    missed++;
    return false;
  }

  /**
   * The query after one lost grant also sees those that were still on their way to other threads.
   */
  private List<String> leftBehind() {
    claims.forEach(claim -> possiblyLeft.remove(claim.id().toString()));
    return new ArrayList<>(possiblyLeft);
  }

  private CodException giveUp(CodException cause) {
    List<String> left = leftBehind();
    left.addAll(BulkCommands.releaseAfterFailure(claims));
    if (claims.isEmpty()) {
      return cause.withClaimsLeft(left);
    }
    String fate = left.isEmpty() ? ", and released." : ". Left behind: " + String.join(" ", left);
    return cause.withNote(tally() + fate).withClaimsLeft(left);
  }

  private String tally() {
    return claims.size() + " of " + spread.count() + " claims were granted";
  }
}
