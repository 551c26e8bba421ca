package org.condorcod.cli.internal.commands;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.condorcod.Claim;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.cli.internal.args.Advice;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.jspecify.annotations.Nullable;

/**
 * What a command did to one of many claims.
 *
 * @param line what to print if it succeeded
 * @param details further keys for JSON
 */
public record ClaimResult(
    ClaimId id, Optional<CodException> failure, String line, JsonObject details) {
  static ClaimResult success(ClaimId id, String line) {
    return new ClaimResult(id, Optional.empty(), line, new JsonObject());
  }

  static List<ClaimResult> of(List<Outcome> outcomes, LegacyCommand command) {
    return outcomes.stream()
        .map(outcome -> of(outcome, command.done() + " " + outcome.id()))
        .toList();
  }

  /** Runs the command on the claims in parallel, and gives its results in their order. */
  static List<ClaimResult> ofEach(
      CodClient cod, List<Claim> claims, Function<Claim, ClaimResult> command) {
    Map<Claim, ClaimResult> done = new ConcurrentHashMap<>();
    List<Outcome> outcomes = cod.forEach(claims, claim -> done.put(claim, command.apply(claim)));
    return IntStream.range(0, claims.size())
        .mapToObj(i -> done.getOrDefault(claims.get(i), of(outcomes.get(i), "")))
        .toList();
  }

  public static ClaimResult of(Outcome outcome, String line) {
    return new ClaimResult(outcome.id(), outcome.failure(), line, new JsonObject());
  }

  public ClaimResult with(String key, @Nullable Object value) {
    return new ClaimResult(id, failure, line, new JsonObject().putAll(details).put(key, value));
  }

  /** Prints a line for each claim, or one JSON object for all. Returns the exit status. */
  static int print(Invocation call, List<ClaimResult> results) {
    List<String> lines = new ArrayList<>();
    for (ClaimResult result : results) {
      if (result.failure.isEmpty()) {
        lines.add(result.line);
      } else {
        String action = call.subcommand().equals("wait") ? "wait for" : call.subcommand();
        String prefix = "ERROR: cannot " + action + " " + result.id + ": ";
        call.err().remark(CommandFailure.explain(prefix, result.failure.get()));
      }
    }
    printAdvice(call, results);
    call.out().print(call.json() ? List.of(json(results).toString()) : lines);
    return lines.size() == results.size() ? 0 : 1;
  }

  /** Prints the advice for all failures, each line once. */
  public static void printAdvice(Invocation call, List<ClaimResult> results) {
    Set<String> lines = new LinkedHashSet<>();
    for (CodException failure : failures(results)) {
      lines.addAll(Advice.after(call.subcommand(), failure));
      lines.addAll(CommandFailure.claimsLeft(failure));
    }
    call.err().remark(List.copyOf(lines));
  }

  /** The whole fails if any claim does, and then has the keys of the first failure. */
  public static JsonObject json(List<ClaimResult> results) {
    return json(results, null);
  }

  /** As above, with a failure of the command that concerns none of these claims. */
  public static JsonObject json(List<ClaimResult> results, @Nullable CodException other) {
    List<CodException> failures =
        Stream.concat(failures(results).stream(), Stream.ofNullable(other)).toList();
    List<String> left =
        failures.stream().flatMap(failure -> failure.claimsLeft().stream()).toList();
    List<JsonObject> claims =
        results.stream()
            .map(result -> json(result.failure).put("id", result.id).putAll(result.details))
            .toList();
    return json(failures.stream().findFirst().map(first -> first.withClaimsLeft(left)))
        .put("claims", claims);
  }

  public static JsonObject json(Optional<CodException> failure) {
    return failure
        .map(problem -> CommandFailure.describe(JsonObject.ok(false), problem))
        .orElse(JsonObject.ok(true));
  }

  private static List<CodException> failures(List<ClaimResult> results) {
    return results.stream().flatMap(result -> result.failure.stream()).toList();
  }
}
