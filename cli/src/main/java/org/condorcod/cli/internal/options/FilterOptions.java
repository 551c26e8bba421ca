package org.condorcod.cli.internal.options;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimState;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** The options that choose among the claims on a target. */
public final class FilterOptions {
  public static final Option STATE =
      Option.value(
          "state",
          "STATE[,...]",
          "Only claims in one of these states: idle, running, suspended, vacating or killing.");
  public static final Option OLDER_THAN =
      Option.value(
          "older-than", "TIME", "Only claims that have been in their state for this long.");

  private FilterOptions() {}

  public static ClaimQuery query(Invocation call, Target target) {
    return ClaimQuery.on(target)
        .inStates(states(call, EnumSet.range(ClaimState.IDLE, ClaimState.KILLING)))
        .olderThan(call.duration(OLDER_THAN).orElse(Duration.ZERO));
  }

  /** The states that each --state names. Empty only if there is none. */
  public static Set<ClaimState> states(Invocation call, Set<ClaimState> allowed) {
    Set<ClaimState> states = EnumSet.noneOf(ClaimState.class);
    for (String list : call.all(STATE)) {
      for (String word : list.split(",", -1)) {
        states.add(state(word.strip(), allowed));
      }
    }
    return states;
  }

  private static ClaimState state(String word, Set<ClaimState> allowed) {
    for (ClaimState state : allowed) {
      if (state.name().equalsIgnoreCase(word)) {
        return state;
      }
    }
    throw new CodException(
        Reason.INVALID_ARGUMENT,
        STATE + " takes any of " + allowed + ", not " + TerminalText.echo(word) + ".");
  }
}
