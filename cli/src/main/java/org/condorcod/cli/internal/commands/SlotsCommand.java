package org.condorcod.cli.internal.commands;

import java.util.List;
import java.util.stream.Stream;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.SlotInfo;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.Table;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.RequestOptions;
import org.condorcod.cli.internal.options.TargetOptions;

/** {@code slots}. */
public final class SlotsCommand implements Subcommand {
  private static final List<String> HEADINGS =
      List.of("SLOT", "FREE_CPUS", "FREE_MB", "CLAIMS", "A JOB THERE");

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[OPTIONS]",
            "The slots are in the order in which request, run and ssh would take them. With no target it uses this machine's startd, or else the configured pool. It claims nothing.")
        .with(TargetOptions.ALL)
        .with(RequestOptions.CHOICE)
        .with(ClientOptions.BASIC)
        .example("condor_cod slots")
        .example("condor_cod slots --free-only --rank Memory --json");
  }

  @Override
  public int run(Invocation call) {
    Target target = TargetOptions.target(call).orElse(Target.nearest());
    ClaimRequest request = RequestOptions.request(call, target);
    List<SlotInfo> slots;
    try (CodClient cod = ClientOptions.builder(call).build()) {
      slots = cod.slots(request);
    }
    if (call.json()) {
      call.out().print(JsonObject.of(slots.stream().map(SlotsCommand::json).toList()));
    } else if (slots.isEmpty()) {
      call.err()
          .remark(
              "No slot of "
                  + target
                  + (request.isFreeOnly() ? " matches and has enough free cores." : " matches."));
    } else {
      call.out()
          .print(
              Table.lines(
                  Stream.concat(Stream.of(HEADINGS), slots.stream().map(SlotsCommand::row))
                      .toList()));
    }
    return 0;
  }

  private static JsonObject json(SlotInfo slot) {
    return new JsonObject()
        .put("slot", slot.name())
        .put("machine", slot.machine())
        .put("freeCpus", slot.freeCpus())
        .put("freeMemory", slot.freeMemory())
        .put("codClaims", slot.codClaims())
        .put("impact", slot.impact().name())
        .put("batchUsers", slot.batchUsers())
        .put("draining", slot.isDraining());
  }

  private static List<String> row(SlotInfo slot) {
    String users = String.join(", ", slot.batchUsers());
    String impact =
        switch (slot.impact()) {
          case NONE -> "disturbs no batch job";
          case CLOSES_MACHINE -> "keeps new batch jobs off the machine";
          case SUSPENDS_JOB -> "suspends the batch job of " + users;
          case CROWDS_JOBS ->
              "crowds the batch jobs"
                  + (users.isEmpty() ? "" : " of " + users)
                  + ", and keeps new ones off";
        };
    return List.of(
        slot.name(),
        Integer.toString(slot.freeCpus()),
        Long.toString(slot.freeMemory()),
        Integer.toString(slot.codClaims()),
        impact + (slot.isDraining() ? " (draining)" : ""));
  }
}
