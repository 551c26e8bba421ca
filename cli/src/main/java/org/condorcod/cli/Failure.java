package org.condorcod.cli;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/**
 * A failure as the command reports it: first the lines that the original tool printed, since
 * scripts look for them, and then our explanation.
 */
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final CodException problem;
  private final @Nullable String headline;
  private final boolean misuse;
  private String[] advice = {};

  private Failure(CodException problem, @Nullable String headline, boolean misuse) {
    super(problem);
    this.problem = problem;
    this.headline = headline;
    this.misuse = misuse;
  }

  static Failure of(CodException problem) {
    return new Failure(problem, null, false);
  }

  /** A failure for which the original had a line of its own. */
  static Failure headed(String headline, CodException problem) {
    return new Failure(problem, Text.withoutKeys(headline), false);
  }

  /** A file that could not be opened, in the original's words where the cause is a usual one. */
  static Failure ofFile(String name, @Nullable Throwable cause, CodException problem) {
    String errno =
        cause instanceof NoSuchFileException
            ? "2 (No such file or directory)"
            : cause instanceof AccessDeniedException ? "13 (Permission denied)" : null;
    return errno == null
        ? of(problem)
        : headed("ERROR: failed to open " + Text.echo(name) + ": errno " + errno, problem);
  }

  /** A command line that makes no sense. The usage follows it. */
  static Failure usage(String message) {
    return usage("ERROR: ", message);
  }

  static Failure usage(String prefix, String message) {
    var problem = new CodException(Reason.INVALID_ARGUMENT, message);
    return new Failure(problem, prefix + problem.getMessage(), true);
  }

  /** Adds a line after the explanation. */
  Failure advise(String line) {
    List<String> all = new ArrayList<>(List.of(advice));
    all.add(line);
    advice = all.toArray(new String[0]);
    return this;
  }

  CodException problem() {
    return problem;
  }

  /** Explains it on stderr, and with --json on stdout too. */
  void report(Shell shell, @Nullable Verb verb, boolean json) {
    List<String> lines = opening(verb);
    lines.addAll(List.of(advice));
    lines.addAll(claimsLeft(problem));
    if (misuse) {
      lines.addAll(Help.reminder(verb));
    }
    shell.err().remark(lines);
    if (json) {
      shell.out().remark(describe(Json.ok(false), problem).toString());
    }
  }

  private List<String> opening(@Nullable Verb verb) {
    List<String> lines = new ArrayList<>();
    List<String> explanation = problem.getMessage().lines().toList();
    if (headline != null) {
      lines.addAll(headline.lines().toList());
      if (!misuse) {
        explanation.stream().filter(line -> !headline.endsWith(line)).forEach(lines::add);
      }
    } else if (verb != null && verb.wireName != null && problem.startd().isPresent()) {
      String startd = problem.startd().get();
      lines.add("Attempt to send " + verb.wireName + " to startd " + startd + " failed");
      String said = problem.daemonMessage().orElse("").strip();
      if (!problem.getMessage().startsWith(said)) {
        lines.add(said);
      } else if (problem.reason() == Reason.UNREACHABLE) {
        lines.add("Failed to connect to startd " + startd);
      }
      lines.addAll(explanation);
    } else {
      lines.addAll(explain("ERROR: ", problem));
    }
    return lines;
  }

  /** The message after a prefix, and the startd's own words if the message lacks them. */
  static List<String> explain(String prefix, CodException problem) {
    List<String> lines = new ArrayList<>((prefix + problem.getMessage()).lines().toList());
    problem
        .daemonMessage()
        .filter(said -> !problem.getMessage().contains(said.strip()))
        .ifPresent(said -> lines.add("The startd said: " + said));
    return lines;
  }

  static List<String> claimsLeft(CodException problem) {
    List<String> lines = new ArrayList<>();
    for (String id : problem.claimsLeft()) {
      lines.add("This claim may be left. If it is yours: condor_cod release -id '" + id + "'");
    }
    return lines;
  }

  /** Adds the keys that every failure has in JSON. */
  static Json describe(Json json, CodException problem) {
    return json.put("reason", problem.reason().name())
        .put("message", problem.getMessage())
        .put("startd", problem.startd())
        .put("daemonMessage", problem.daemonMessage())
        .put("claimsLeft", problem.claimsLeft());
  }
}
