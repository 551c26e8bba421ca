package org.condorcod.cli.internal.commands;

import java.util.List;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.commands.ClaimListFormatter.Columns;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.FilterOptions;
import org.condorcod.cli.internal.options.TargetOptions;

/** {@code list}. */
public final class ListCommand implements Subcommand {
  private static final Option MINE = Option.flag("mine", "Only your own claims.");
  private static final Option OWNER = Option.value("owner", "USER", "Only this user's claims.");
  private static final Option DIRECT =
      Option.flag(
          "direct",
          "Ask each startd, even in a large pool. The collector's data is some seconds old.");

  private static final Option LONG =
      Option.flag(
          "long", "Also show each job's program, and the machine that each claim came from.");

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[OPTIONS]",
            "With no target it uses this machine's startd, or else the configured pool. The ids are shown without their keys, but their owner can pass them to -id. AGE is the time in the current state.")
        .with(TargetOptions.ALL)
        .with(MINE, OWNER, FilterOptions.STATE, FilterOptions.OLDER_THAN, DIRECT, LONG)
        .with(ClientOptions.BASIC)
        .example("condor_cod list")
        .example("condor_cod list --mine --state running,suspended --json");
  }

  @Override
  public int run(Invocation call) {
    call.refuseTogether(MINE, OWNER);
    Target target = TargetOptions.target(call).orElse(Target.nearest());
    ClaimQuery query = FilterOptions.query(call, target);
    query = call.has(OWNER) ? query.ownedBy(call.text(OWNER).orElseThrow()) : query;
    query = call.has(MINE) ? query.mine() : query;
    query = call.has(DIRECT) ? query.direct() : query;
    List<ClaimInfo> claims;
    try (CodClient cod = ClientOptions.builder(call).build()) {
      claims = cod.list(query);
    }
    if (call.json()) {
      call.out().print(JsonObject.of(ClaimListFormatter.json(claims)));
    } else if (claims.isEmpty()) {
      call.err().remark("No COD claim on " + target + " matches.");
    } else {
      Columns usual = call.out().isTerminal() ? Columns.WITH_PROGRAM : Columns.BASIC;
      call.out().print(ClaimListFormatter.lines(claims, call.has(LONG) ? Columns.ALL : usual));
    }
    return 0;
  }
}
