package org.condorcod.cli.internal.args;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.Platform;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/**
 * A failure as the command reports it: first the lines that the original tool printed, since
 * scripts look for them, and then our explanation.
 */
public final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final CodException problem;
  private final @Nullable String headline;
  private final boolean usageError;
  private String[] advice = {};

  private CommandFailure(CodException problem, @Nullable String headline, boolean usageError) {
    super(problem);
    this.problem = problem;
    this.headline = headline;
    this.usageError = usageError;
  }

  public static CommandFailure of(CodException problem) {
    return new CommandFailure(problem, null, false);
  }

  /** A failure that starts with a line of the original tool. */
  public static CommandFailure headed(String headline, CodException problem) {
    return new CommandFailure(problem, TerminalText.withoutKeys(headline), false);
  }

  /** A file that could not be opened, with the original tool's line for the common causes. */
  public static CommandFailure ofFile(
      String name, @Nullable Throwable cause, CodException problem) {
    String errno =
        cause instanceof NoSuchFileException
            ? "2 (No such file or directory)"
            : cause instanceof AccessDeniedException ? "13 (Permission denied)" : null;
    return errno == null
        ? of(problem)
        : headed("ERROR: failed to open " + TerminalText.echo(name) + ": errno " + errno, problem);
  }

  /** An invalid command line. The usage is printed after it. */
  public static CommandFailure usage(String message) {
    return usage("ERROR: ", message);
  }

  public static CommandFailure usage(String prefix, String message) {
    var problem = new CodException(Reason.INVALID_ARGUMENT, message);
    return new CommandFailure(problem, prefix + problem.getMessage(), true);
  }

  /** Adds a line after the explanation. */
  public CommandFailure advise(String line) {
    List<String> all = new ArrayList<>(List.of(advice));
    all.add(line);
    advice = all.toArray(new String[0]);
    return this;
  }

  /** The original tool's line for this failure, if it had one. */
  public @Nullable String headline() {
    return headline;
  }

  public boolean isUsageError() {
    return usageError;
  }

  public List<String> advice() {
    return List.of(advice);
  }

  public CodException problem() {
    return problem;
  }

  /** The message after a prefix, and the startd's own words if the message lacks them. */
  public static List<String> explain(String prefix, CodException problem) {
    List<String> lines = new ArrayList<>((prefix + problem.getMessage()).lines().toList());
    problem
        .daemonMessage()
        .filter(said -> !problem.getMessage().contains(said.strip()))
        .ifPresent(said -> lines.add("The startd said: " + said));
    return lines;
  }

  public static List<String> claimsLeft(CodException problem) {
    List<String> lines = new ArrayList<>();
    for (String id : problem.claimsLeft()) {
      lines.add(
          "This claim may still exist. If it is yours: condor_cod release -id "
              + Platform.current().quote(id));
    }
    return lines;
  }

  /** Adds the keys that every failure has in JSON. */
  public static JsonObject describe(JsonObject json, CodException problem) {
    return json.put("reason", problem.reason().name())
        .put("message", problem.getMessage())
        .put("startd", problem.startd())
        .put("daemonMessage", problem.daemonMessage())
        .put("claimsLeft", problem.claimsLeft());
  }
}
