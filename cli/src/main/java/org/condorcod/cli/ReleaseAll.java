package org.condorcod.cli;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.CodClient;
import org.condorcod.Outcome;

/** {@code release --all}. */
final class ReleaseAll {
  private ReleaseAll() {}

  static int run(Call call) {
    ClaimQuery query = FilterOptions.query(call);
    try (CodClient cod = ClientOptions.builder(call).build()) {
      if (call.has(ReleaseCommand.DRY_RUN)) {
        rehearse(call, cod.list(query.mine().direct()));
        return 0;
      }
      List<Outcome> outcomes = cod.releaseAll(query, ClaimStep.vacate(call));
      List<String> released = new ArrayList<>();
      for (Outcome outcome : outcomes) {
        if (outcome.failure().isEmpty()) {
          released.add("Released " + outcome.id());
        } else {
          String prefix = "ERROR: cannot release " + outcome.id() + ": ";
          call.err().remark(Failure.explain(prefix, outcome.failure().get()));
        }
      }
      call.out().print(call.json() ? List.of(Outcomes.json(outcomes, false).toString()) : released);
      remarkIfNone(call, outcomes);
      return released.size() == outcomes.size() ? 0 : 1;
    }
  }

  private static void rehearse(Call call, List<ClaimInfo> claims) {
    if (call.json()) {
      call.out().print(Json.ok(true).put("claims", ClaimTable.json(claims)).toString());
    } else {
      call.out().print(claims.stream().map(claim -> "Would release " + claim).toList());
    }
    remarkIfNone(call, claims);
  }

  private static void remarkIfNone(Call call, List<?> claims) {
    if (claims.isEmpty() && !call.json()) {
      call.err().remark("No claim of yours on " + FilterOptions.target(call) + " matches.");
    }
  }
}
