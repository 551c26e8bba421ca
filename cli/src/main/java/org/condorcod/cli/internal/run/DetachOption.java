package org.condorcod.cli.internal.run;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.condorcod.Outcome;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.Platform;
import org.condorcod.cli.internal.io.PrivateFile;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.jspecify.annotations.Nullable;

/** {@code run --detach}: where the ids of the jobs go. */
final class DetachOption implements AutoCloseable {
  static final Option DETACH =
      Option.value(
          "detach",
          "FILE",
          "Return once the job runs, and write its id to FILE, or to stdout for -. `condor_cod attach` fetches its results.");

  private final Invocation call;
  private final @Nullable PrivateFile file;

  /** Checks the file, before anything is claimed. */
  DetachOption(Invocation call) {
    this.call = call;
    boolean toStdout = call.text(DETACH).equals(Optional.of("-"));
    if (toStdout && call.json()) {
      throw CommandFailure.usage("The id and the JSON cannot both go to stdout");
    }
    file = toStdout ? null : call.privateFile(DETACH);
  }

  /** Writes the ids of the copies that have started. If it cannot, the failure names them. */
  void deliver(List<Outcome> outcomes) {
    call.signals().stopRequested(); // From here on, a signal must not lose an id.
    List<ClaimId> ids =
        outcomes.stream().filter(copy -> copy.failure().isEmpty()).map(Outcome::id).toList();
    List<String> lines = ids.stream().map(ClaimId::reveal).toList();
    try {
      if (file == null) {
        call.out().print(lines);
      } else if (!ids.isEmpty()) {
        List<ClaimId> replaced = file.replaces().map(DetachOption::idsIn).orElse(List.of());
        file.commit(String.join("\n", lines) + "\n");
        replaced.stream()
            .filter(old -> !lines.contains(old.reveal()))
            .forEach(this::warnOfReplaced);
      }
    } catch (CodException e) {
      String attach = ids.stream().map(id -> "\n" + attachLine(id)).collect(joining());
      throw e.withNote("The job runs all the same. To come back to it:" + attach)
          .withClaimsLeft(ids.stream().map(ClaimId::toString).toList());
    }
  }

  private void warnOfReplaced(ClaimId old) {
    call.err()
        .remark(
            "WARNING: "
                + call.text(DETACH).orElseThrow()
                + " held another id. If it is that of a job whose results you have not fetched: "
                + attachLine(old));
  }

  private static String attachLine(ClaimId id) {
    return "condor_cod attach -id " + Platform.current().quote(id.toString());
  }

  private static List<ClaimId> idsIn(Path file) {
    try {
      return ClaimId.readAll(file);
    } catch (CodException noIds) {
      return List.of();
    }
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
