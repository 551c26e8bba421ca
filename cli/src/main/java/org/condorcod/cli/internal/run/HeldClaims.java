package org.condorcod.cli.internal.run;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.Claim;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.RunningProgram;
import org.condorcod.TransferListener;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.commands.ParallelClaims;
import org.condorcod.cli.internal.io.LineBuffer;
import org.condorcod.cli.internal.io.Progress;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.cli.internal.options.RequestOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;

/** {@code run} with ids: a copy of the program on each claim. The claims stay held. */
final class HeldClaims {
  private HeldClaims() {}

  static List<Outcome> run(Invocation call, Program program, Progress progress) {
    List<ClaimId> ids = IdOptions.ids(call);
    if (ids.size() > 1 && call.has(ProgramOptions.STDIN)) {
      throw CommandFailure.usage(
          ProgramOptions.STDIN + " takes one id, but " + ids.size() + " were given");
    }
    Optional<Duration> lease = call.duration(RequestOptions.LEASE);
    try (CodClient cod = IdOptions.client(call)) {
      List<Claim> claims = IdOptions.claims(call, cod, ids);
      if (lease.isPresent()) {
        claims.forEach(claim -> claim.withLease(lease.get()));
      }
      return claims.size() > 1
          ? runCopies(call, claims, program, progress)
          : List.of(runOne(claims.get(0), program));
    }
  }

  private static List<Outcome> runCopies(
      Invocation call, List<Claim> claims, Program program, Progress progress) {
    OutputStream out = ProgramOptions.jobOutput(call, progress);
    OutputStream err = progress.sharedWith(call.err().stream());
    List<Outcome> outcomes =
        ParallelClaims.map(
            claims,
            claims.size(),
            claim -> {
              int index = claims.indexOf(claim);
              Map<String, String> variables = new HashMap<>(program.environment());
              variables.put("CONDOR_COD_INDEX", Integer.toString(index));
              Program copy =
                  program.withEnvironment(variables).reportingTo(new TransferListener() {});
              return runCopy(
                  claim, copy, call.shell().directory().resolve(Integer.toString(index)), out, err);
            },
            (id, failure) -> Outcome.of(id).withFailure(failure));
    if (Thread.interrupted()) {
      throw new CodException(Reason.CANCELLED, "The call was interrupted.");
    }
    return outcomes;
  }

  private static Outcome runCopy(
      Claim claim, Program copy, Path downloads, OutputStream out, OutputStream err) {
    try (var outLines = new LineBuffer(out);
        var errLines = new LineBuffer(err)) {
      if (!copy.downloads().isEmpty()) {
        Files.createDirectories(downloads);
      }
      return runOne(claim, copy.relayingTo(outLines, errLines).downloadingInto(downloads));
    } catch (IOException e) {
      throw new CodException(
          Reason.FILE_ERROR, "Cannot write the job's results: " + e.getMessage(), e);
    }
  }

  private static Outcome runOne(Claim claim, Program program) {
    try (RunningProgram running = claim.start(program)) {
      return running.waitFor();
    }
  }
}
