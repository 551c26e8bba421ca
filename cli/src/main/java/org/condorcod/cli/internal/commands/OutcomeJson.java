package org.condorcod.cli.internal.commands;

import java.util.List;
import java.util.Optional;
import org.condorcod.Outcome;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.error.CodException;

/** The JSON of a command with a result for each of many claims. */
final class OutcomeJson {
  private OutcomeJson() {}

  /** The whole fails if any part does, and then carries the keys of the first failure. */
  static JsonObject json(List<Outcome> outcomes, boolean withStatus) {
    List<CodException> failures =
        outcomes.stream().flatMap(each -> each.failure().stream()).toList();
    List<String> left =
        failures.stream().flatMap(failure -> failure.claimsLeft().stream()).toList();
    return result(failures.stream().findFirst().map(first -> first.withClaimsLeft(left)))
        .put("claims", outcomes.stream().map(outcome -> json(outcome, withStatus)).toList());
  }

  private static JsonObject json(Outcome outcome, boolean withStatus) {
    JsonObject json = result(outcome.failure()).put("id", outcome.id());
    if (withStatus) {
      json.put(
          "exitStatus", outcome.exitStatus().isPresent() ? outcome.exitStatus().getAsInt() : null);
    }
    return json;
  }

  private static JsonObject result(Optional<CodException> failure) {
    return failure
        .map(problem -> CommandFailure.describe(JsonObject.ok(false), problem))
        .orElse(JsonObject.ok(true));
  }
}
