package org.condorcod;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.condorcod.error.CodException;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/** Makes many claims in parallel, going round the matching slots and past startds that fail. */
final class Spreader {
  private static final Log LOG = Log.of(Spreader.class);

  /** After an interrupt, requests in flight get this long to finish: then their ids are known. */
  private static final Duration LANDING = Duration.ofSeconds(1);

  private final Context context;
  private final Spread spread;
  private final Requester requester;
  private final Deadline deadline;
  private final List<Claim> claims = new ArrayList<>();
  private final List<Located> startds = new ArrayList<>();
  private final Set<String> suspects = new LinkedHashSet<>();
  private @Nullable CodException failure;
  private int turn;
  private int missed;

  Spreader(Context context, ClaimRequest request, Spread spread) {
    this.context = context;
    this.spread = spread;
    this.deadline = context.deadline();
    this.requester = new Requester(context, request, deadline);
  }

  List<Claim> claimAll() {
    startds.addAll(SlotRanking.startdsFor(context, requester.request(), spread.count(), deadline));
    try {
      Parallel.forEach(
          Collections.nCopies(spread.count(), requester),
          Parallel.THREADS,
          LANDING,
          this::claimOne);
    } catch (CodException e) {
      throw giveUp(e);
    } catch (RuntimeException e) {
      Cleanup.releaseAfterFailure(claims); // The progress listener threw.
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

  private void claimOne(Requester asking) {
    for (Located startd = next(); startd != null; startd = next()) {
      try {
        granted(asking.at(startd, hasOtherThan(startd) ? deadline.half() : deadline));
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
    return hopeless ? null : startds.get(turn++ % startds.size());
  }

  private synchronized boolean hasOtherThan(Located startd) {
    return startds.stream().anyMatch(other -> !other.equals(startd));
  }

  private synchronized void granted(Claim claim) {
    claims.add(claim);
    spread.progress().accept(claims.size());
  }

  /** Returns whether to try this claim elsewhere. */
  private synchronized boolean failedAt(Located startd, CodException e) {
    failure = failure == null || !e.claimsLeft().isEmpty() ? e : failure;
    suspects.addAll(e.claimsLeft());
    if (requester.mayTryElsewhere(e) && hasOtherThan(startd)) {
      startds.removeIf(startd::equals);
      return true;
    }
    missed++;
    return false;
  }

  /** A look for one lost grant also sees those that were still on their way to other threads. */
  private List<String> leftBehind() {
    claims.forEach(claim -> suspects.remove(claim.id().toString()));
    return new ArrayList<>(suspects);
  }

  private CodException giveUp(CodException cause) {
    List<String> left = leftBehind();
    left.addAll(Cleanup.releaseAfterFailure(claims));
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
