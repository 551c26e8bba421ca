package org.condorcod.property;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.RunningProgram;
import org.condorcod.Spread;
import org.condorcod.testing.Await;

/** Runs a case through {@link CodClient#run}. */
final class ClientRun {
  private ClientRun() {}

  /** Takes the upload from the case's folder, and leaves the output there. */
  static Result of(Case given, CodClient cod, ClaimRequest request, Path folder)
      throws IOException {
    Path downloads = Files.createDirectory(folder.resolve("downloads"));
    Path out = folder.resolve("run.out");
    Path err = folder.resolve("run.err");
    var started = new CompletableFuture<RunningProgram>();
    try (var output = new Output(out, signal -> started.join().signal(signal));
        OutputStream errors = Files.newOutputStream(err)) {
      Program program =
          Program.of(given.command())
              .inScratchFolder()
              .withTimeLimit(Await.PATIENCE)
              .relayingTo(output, errors)
              .downloadingInto(downloads);
      program = given.input().map(program::withInput).orElse(program);
      program = given.upload().isPresent() ? program.uploading(folder.resolve("sent")) : program;
      for (String path : given.downloads()) {
        program = program.downloading(path);
      }
      Outcome outcome = cod.run(request, Spread.of(1), program, started::complete).get(0);
      return new Result(status(outcome), out, err, Result.downloaded(downloads));
    }
  }

  private static String status(Outcome outcome) {
    String status =
        outcome.exitStatus().isPresent() ? "" + outcome.exitStatus().getAsInt() : "none";
    return status
        + outcome.failure().map(e -> ", " + e.reason() + ": " + e.getMessage()).orElse("");
  }
}
