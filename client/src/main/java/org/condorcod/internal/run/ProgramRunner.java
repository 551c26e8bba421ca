package org.condorcod.internal.run;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.claim.BulkCommands;
import org.condorcod.internal.claim.BulkSpec;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.claim.ClaimResult;
import org.condorcod.internal.claim.Claims;
import org.condorcod.internal.concurrent.Parallel;
import org.condorcod.internal.pool.RequestSpec;
import org.condorcod.internal.startd.CallSettings;

/** Claims slots, runs a copy of a program on each, and gives them back whatever happens. */
public record ProgramRunner(
    Claims claims,
    CallSettings settings,
    RequestSpec request,
    BulkSpec spread,
    ProgramSpec program) {
  private static final Duration DEFAULT_LEASE = Duration.ofMinutes(1);

  public List<ClaimResult> runAll() {
    if (!Files.isDirectory(program.directory())) {
      throw new CodException(
          Reason.FILE_ERROR, "The working folder " + program.directory() + " does not exist.");
    }
    Duration lease = request.lease().orElse(DEFAULT_LEASE);
    List<ProgramCopy> runs = new ArrayList<>();
    try {
      // All that can fail here does so before anything is claimed.
      for (int index = 0; index < spread.count(); index++) {
        runs.add(new ProgramCopy(program, lease, index, spread.count() > 1));
      }
      return supervise(runs, claim(request.withLease(lease)));
    } finally {
      runs.forEach(ProgramCopy::close);
    }
  }

  private List<ClaimHandle> claim(RequestSpec leased) {
    if (spread.count() > 1) {
      return claims.request(leased, spread, settings);
    }
    return List.of(claims.request(leased, settings));
  }

  private List<ClaimResult> supervise(List<ProgramCopy> runs, List<ClaimHandle> claims) {
    ClaimResult[] outcomes = new ClaimResult[claims.size()];
    List<Integer> indexes = IntStream.range(0, claims.size()).boxed().toList();
    try {
      Parallel.forEach(
          indexes, claims.size(), Duration.ZERO, i -> outcomes[i] = runs.get(i).on(claims.get(i)));
      return List.of(outcomes);
    } catch (CodException e) {
      List<ClaimHandle> neverBegun = new ArrayList<>();
      List<String> left = new ArrayList<>();
      for (int i : indexes) {
        if (outcomes[i] == null) {
          neverBegun.add(claims.get(i));
        } else {
          outcomes[i].failure().ifPresent(failure -> left.addAll(failure.claimsLeft()));
        }
      }
      left.addAll(BulkCommands.releaseAfterFailure(neverBegun));
      throw left.isEmpty()
          ? e
          : e.withNote("Not released: " + String.join(" ", left)).withClaimsLeft(left);
    }
  }
}
