package org.condorcod;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Claims slots, runs a copy of a program on each, and gives them back whatever happens. */
record Runner(Context context, ClaimRequest request, Spread spread, Program program) {
  private static final Duration DEFAULT_LEASE = Duration.ofMinutes(1);

  List<Outcome> runAll() {
    if (!Files.isDirectory(program.directory())) {
      throw new CodException(
          Reason.FILE_ERROR, "The working folder " + program.directory() + " does not exist.");
    }
    Duration lease = request.lease().orElse(DEFAULT_LEASE);
    List<Run> runs = new ArrayList<>();
    try {
      // All that can fail here does so before anything is claimed.
      for (int index = 0; index < spread.count(); index++) {
        runs.add(new Run(context, program, lease, index, spread.count() > 1));
      }
      return supervise(runs, claim(request.withLease(lease)));
    } finally {
      runs.forEach(Run::close);
    }
  }

  private List<Claim> claim(ClaimRequest leased) {
    if (spread.count() > 1) {
      return new Spreader(context, leased, spread).claimAll();
    }
    return List.of(new Requester(context, leased, context.deadline()).one());
  }

  private List<Outcome> supervise(List<Run> runs, List<Claim> claims) {
    Outcome[] outcomes = new Outcome[claims.size()];
    List<Integer> indexes = IntStream.range(0, claims.size()).boxed().toList();
    try {
      Parallel.forEach(
          indexes, claims.size(), Duration.ZERO, i -> outcomes[i] = runs.get(i).on(claims.get(i)));
      return List.of(outcomes);
    } catch (CodException e) {
      List<Claim> neverBegun = new ArrayList<>();
      List<String> left = new ArrayList<>();
      for (int i : indexes) {
        if (outcomes[i] == null) {
          neverBegun.add(claims.get(i));
        } else {
          outcomes[i].failure().ifPresent(failure -> left.addAll(failure.claimsLeft()));
        }
      }
      left.addAll(Cleanup.releaseAfterFailure(neverBegun));
      throw left.isEmpty()
          ? e
          : e.withNote("Not released: " + String.join(" ", left)).withClaimsLeft(left);
    }
  }
}
