package org.condorcod.cli.internal.commands;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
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
  @Override
  public Syntax syntax() {
    return new Syntax(
            "-id ID [--state STATE] [OPTIONS]",
            "It prints the state that was reached. It fails if the claim goes, unless 'gone' is"
                + " among the states.")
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
    Set<ClaimState> states =
        FilterOptions.states(call, EnumSet.range(ClaimState.IDLE, ClaimState.GONE));
    Duration limit = ClientOptions.timeout(call).orElse(ClientOptions.FOR_EVER);
    ClaimId id = IdOptions.id(call);
    try (CodClient cod = IdOptions.client(call)) {
      ClaimState reached =
          IdOptions.claim(call, cod, id)
              .await(states.isEmpty() ? Set.of(ClaimState.IDLE) : states, limit);
      call.out()
          .print(
              String.valueOf(
                  call.json() ? JsonObject.ok(true).put("id", id).put("state", reached) : reached));
    }
    return 0;
  }
}
