package org.condorcod.cli.internal.args;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.condorcod.Finding;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;

/**
 * Advice on commands and options, to follow the library's messages. Those speak only of the API and
 * of HTCondor's settings.
 */
public final class Advice {
  private static final String NAME_A_TARGET =
      "Name a startd with -name or -addr, or a pool with -pool.";
  private static final String USE_A_TOKEN = "To use a token file, give --token FILE.";

  private Advice() {}

  /** The lines to print after this failure of this subcommand. There may be none. */
  public static List<String> after(String command, CodException problem) {
    boolean fromStartd = problem.startd().isPresent();
    return switch (problem.reason()) {
      case INVALID_ID -> problem.detail().map(Advice::on).orElse(List.of());
      case DAEMON_NOT_FOUND -> List.of(NAME_A_TARGET);
      case TIMEOUT ->
          problem
              .detail()
              .map(Advice::on)
              .orElse(List.of("To allow more time, give a longer -timeout."));
      case OUTCOME_UNKNOWN -> List.of("`condor_cod list` shows what happened to your claims.");
      case AUTHENTICATION_FAILED -> List.of(USE_A_TOKEN + " `condor_cod doctor` checks each step.");
      case NOT_OWNER -> List.of("`condor_cod list` shows the owner of each claim.");
      case CLAIM_NOT_FOUND -> List.of("`condor_cod list` shows the startd's COD claims.");
      case WRONG_STATE ->
          List.of("`condor_cod list` shows the claim's state; `condor_cod wait` waits for one.");
      case BATCH_CLAIM ->
          Set.of("suspend", "deactivate", "release").contains(command)
              ? List.of("To act on the batch job anyway, add --force.")
              : List.of();
      case REFUSED, NOT_AUTHORIZED, NOT_COD_USER, SECURITY_MISMATCH ->
          fromStartd ? List.of("`condor_cod doctor` may tell you more.") : List.of();
      case UNSUPPORTED ->
          command.equals("ssh")
              ? List.of("To run a command without SSH, use `condor_cod run --stdin -- COMMAND`.")
              : List.of();
      default -> List.of();
    };
  }

  /** The library's advice for one of the doctor's findings, followed by ours. */
  public static Optional<String> on(Finding finding) {
    String ours =
        switch (finding.step()) {
          case ROUTE -> " " + NAME_A_TARGET;
          case AUTHENTICATION -> " " + USE_A_TOKEN;
          case KNOWN_FAULTS ->
              finding.warnsOf().equals(Optional.of(Detail.AMBIGUOUS_STARTD))
                  ? " To say where the startd is, give -addr or -name with the id."
                  : "";
          default -> "";
        };
    return finding.advice().map(theirs -> theirs + ours);
  }

  private static List<String> on(Detail detail) {
    return switch (detail) {
      case AMBIGUOUS_STARTD -> List.of("Choose the startd with -addr.");
      case TIME_LIMIT -> List.of("To allow more time, give a longer --time-limit.");
      case NO_ID -> List.of("`condor_cod request` writes such a file with --id-file or -classad.");
      default -> List.of();
    };
  }
}
