package org.condorcod.cli.internal.run;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.condorcod.BatchImpact;
import org.condorcod.Program;
import org.condorcod.SlotInfo;
import org.condorcod.cli.internal.args.Invocation;

/** The line that tells a person where their job runs, and whose batch jobs pay for it. */
public final class WhereLine {
  /** A longer list ends with the number of the others. */
  private static final int MOST_NAMES = 4;

  private WhereLine() {}

  /** The program, which prints that line before it starts if stderr is a terminal. */
  public static Program addTo(Program program, Invocation call) {
    return listener(call).map(program::reportingSlotsTo).orElse(program);
  }

  static Optional<Consumer<List<SlotInfo>>> listener(Invocation call) {
    return call.err().isTerminal()
        ? Optional.of(
            slots -> {
              if (!slots.isEmpty()) {
                call.err().remark(of(slots));
              }
            })
        : Optional.empty();
  }

  static String of(List<SlotInfo> slots) {
    String where =
        slots.size() == 1
            ? "Running on " + slots.get(0).name()
            : "Running "
                + slots.size()
                + " copies on "
                + listed(slots.stream().map(SlotInfo::machine));
    List<SlotInfo> suspended = having(slots, BatchImpact.SUSPENDS_JOB);
    List<SlotInfo> crowded = having(slots, BatchImpact.CROWDS_JOBS);
    var line = new StringJoiner(" ").add(where + ".");
    if (!suspended.isEmpty()) {
      long jobs = suspended.stream().map(SlotInfo::name).distinct().count();
      line.add(
          jobs == 1
              ? "A batch job" + owners(suspended) + " is suspended."
              : jobs + " batch jobs" + owners(suspended) + " are suspended.");
    }
    if (!crowded.isEmpty()) {
      line.add("Batch jobs" + owners(crowded) + " must share their cores.");
    }
    Stream<SlotInfo> closed =
        Stream.concat(crowded.stream(), having(slots, BatchImpact.CLOSES_MACHINE).stream());
    String machines = listed(closed.map(SlotInfo::machine));
    if (!machines.isEmpty()) {
      line.add(
          "No new batch job starts "
              + (slots.size() == 1 ? "there" : "on " + machines)
              + " meanwhile.");
    }
    return line.toString();
  }

  private static List<SlotInfo> having(List<SlotInfo> slots, BatchImpact impact) {
    return slots.stream().filter(slot -> slot.impact() == impact).toList();
  }

  private static String owners(List<SlotInfo> slots) {
    String users = listed(slots.stream().flatMap(slot -> slot.batchUsers().stream()));
    return users.isEmpty() ? "" : " of " + users;
  }

  private static String listed(Stream<String> names) {
    List<String> all = names.distinct().sorted().toList();
    String first = String.join(", ", all.subList(0, Math.min(all.size(), MOST_NAMES)));
    return all.size() > MOST_NAMES ? first + " and " + (all.size() - MOST_NAMES) + " more" : first;
  }
}
