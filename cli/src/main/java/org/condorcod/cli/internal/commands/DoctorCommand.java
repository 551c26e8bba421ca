package org.condorcod.cli.internal.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.condorcod.CodClient;
import org.condorcod.Finding;
import org.condorcod.Finding.Level;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.Advice;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.TargetOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** {@code doctor}. */
public final class DoctorCommand implements Subcommand {
  private static final String INDENT = " ".repeat(9);

  private static final Option JOB =
      Option.flag(
          "job",
          "Also run a short job, and check its account, its output, and whether it can be signalled.");

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[OPTIONS]",
            "It checks the configuration, route, authentication, identity, authorization and the"
                + " known faults of that startd's version. With no target it uses this machine's startd, or else the configured pool. It leaves no claim behind.")
        .with(TargetOptions.ALL)
        .with(JOB)
        .with(ClientOptions.BASIC)
        .example("condor_cod doctor")
        .example("condor_cod doctor --job -name node7");
  }

  @Override
  public int run(Invocation call) {
    List<Finding> findings = diagnose(call, TargetOptions.target(call).orElse(Target.nearest()));
    boolean healthy = findings.stream().noneMatch(finding -> finding.level() == Level.PROBLEM);
    if (call.json()) {
      List<JsonObject> each = findings.stream().map(DoctorCommand::json).toList();
      call.out().print(JsonObject.ok(healthy).put("findings", each).toString());
    } else {
      findings.forEach(finding -> show(call, finding));
      if (healthy && !call.has(JOB)) {
        call.err().remark("No job was run. To check that too, use `condor_cod doctor --job`.");
      }
    }
    return healthy ? 0 : 1;
  }

  private static List<Finding> diagnose(Invocation call, Target target) {
    try (CodClient cod = ClientOptions.builder(call).build()) {
      return call.has(JOB) ? cod.diagnoseWithJob(target) : cod.diagnose(target);
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED || e.reason() == Reason.INVALID_ARGUMENT) {
        throw e;
      }
      return List.of(
          new Finding(Finding.Step.CONFIGURATION, Level.PROBLEM, e.getMessage(), Optional.empty()));
    }
  }

  private static JsonObject json(Finding finding) {
    return new JsonObject()
        .put("step", finding.step().name())
        .put("level", finding.level().name())
        .put("found", finding.found())
        .put("advice", Advice.on(finding));
  }

  private static void show(Invocation call, Finding finding) {
    String level = finding.level().name();
    String step = finding.step().name().replace('_', ' ').toLowerCase(Locale.ROOT);
    String text =
        step + ": " + finding.found() + Advice.on(finding).map(next -> "\n-> " + next).orElse("");
    boolean coloured = call.shell().showsColour(call.out());
    if (coloured) {
      call.out().draw("\033[" + colour(finding.level()) + "m" + level + "\033[0m");
    }
    List<String> lines = new ArrayList<>();
    for (String line : text.lines().toList()) {
      String start = (coloured ? "" : level) + INDENT.substring(level.length());
      lines.add((lines.isEmpty() ? start : INDENT) + line);
    }
    call.out().print(lines);
  }

  private static int colour(Level level) {
    return switch (level) {
      case OK -> 32;
      case WARNING -> 33;
      case PROBLEM -> 31;
    };
  }
}
