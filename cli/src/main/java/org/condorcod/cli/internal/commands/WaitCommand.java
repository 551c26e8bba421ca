package org.condorcod.cli.internal.commands;

import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.condorcod.Claim;
import org.condorcod.ClaimState;
import org.condorcod.CodClient;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.FilterOptions;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.cli.internal.options.TargetOptions;
import org.condorcod.id.ClaimId;

/** {@code wait}. */
public final class WaitCommand implements Subcommand {
  private static final Duration ONE_QUERY = Duration.ofSeconds(1);

  @Override
  public Syntax syntax() {
    return new Syntax(
            "-id ID [--state STATE] [OPTIONS]",
            "It prints the state that was reached. It fails if the claim disappears, unless 'gone' is one of the states.")
        .with(
            FilterOptions.STATE.withHelp(
                "Any of idle, running, suspended, vacating, killing and gone. The default is idle,"
                    + " which is when the job has ended."))
        .with(IdOptions.ALL)
        .with(TargetOptions.ALL)
        .with(ClientOptions.TIMEOUT.withHelp("Give up after this long. The default is never."))
        .with(ClientOptions.TOKEN)
        .example("condor_cod wait --id-file claim.id --state idle,gone -timeout 10m");
  }

  @Override
  public int run(Invocation call) {
    Set<ClaimState> given =
        FilterOptions.states(call, EnumSet.range(ClaimState.IDLE, ClaimState.GONE));
    Set<ClaimState> states = given.isEmpty() ? Set.of(ClaimState.IDLE) : given;
    Duration limit = ClientOptions.timeout(call).orElse(ClientOptions.FOR_EVER);
    List<ClaimId> ids = IdOptions.ids(call);
    if (ids.size() > 1) {
      return ClaimCommandRunner.runMany(
          call, ids, (cod, claims) -> awaitEach(cod, claims, states, limit));
    }
    ClaimId id = ids.get(0);
    try (CodClient cod = IdOptions.client(call)) {
      ClaimState reached = IdOptions.claim(call, cod, id).await(states, limit);
      JsonObject json = JsonObject.ok(true).put("id", id).put("state", reached);
      call.out().print(call.json() ? json.toString() : reached.toString());
    }
    return 0;
  }

  /** The limit covers all claims together. One that had to queue still gets time for a query. */
  private static List<ClaimResult> awaitEach(
      CodClient cod, List<Claim> claims, Set<ClaimState> states, Duration limit) {
    long start = System.nanoTime();
    return ClaimResult.ofEach(
        cod,
        claims,
        claim -> {
          Duration left = limit.minusNanos(System.nanoTime() - start);
          ClaimState reached = claim.await(states, Collections.max(List.of(left, ONE_QUERY)));
          return ClaimResult.success(claim.id(), reached + " " + claim.id()).with("state", reached);
        });
  }
}
