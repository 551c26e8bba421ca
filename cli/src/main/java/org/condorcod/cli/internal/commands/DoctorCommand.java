package org.condorcod.cli.internal.commands;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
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

  private static final Option EVERY_MACHINE =
      Option.flag(
          "every-machine", "Check all machines of the pool at once, with one line for each.");

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[OPTIONS]",
            "It checks the configuration, route, authentication, identity, authorization and the"
                + " known faults and settings of one startd. With no target it uses this machine's startd, or else the configured pool. It leaves no claim behind.")
        .with(TargetOptions.ALL)
        .with(JOB, EVERY_MACHINE)
        .with(ClientOptions.BASIC)
        .example("condor_cod doctor")
        .example("condor_cod doctor --job -name node7")
        .example("condor_cod doctor --every-machine");
  }

  @Override
  public int run(Invocation call) {
    call.refuseTogether(EVERY_MACHINE, TargetOptions.NAME);
    call.refuseTogether(EVERY_MACHINE, TargetOptions.ADDRESS);
    Optional<Target> target = TargetOptions.target(call);
    List<Finding> findings;
    boolean hasPool = false;
    try (CodClient cod = ClientOptions.builder(call).build()) {
      if (call.has(EVERY_MACHINE)) {
        Target pool = target.orElse(Target.pool());
        return report(
            call,
            call.has(JOB) ? cod.diagnoseEveryMachineWithJob(pool) : cod.diagnoseEveryMachine(pool));
      }
      Target one = target.orElse(Target.nearest());
      findings = call.has(JOB) ? cod.diagnoseWithJob(one) : cod.diagnose(one);
      hasPool = target.map(Target::isPool).orElse(cod.configuredPool().isPresent());
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED || e.reason() == Reason.INVALID_ARGUMENT) {
        throw e;
      }
      boolean ofRoute =
          call.has(EVERY_MACHINE)
              && e.reason() != Reason.INVALID_CONFIG
              && e.reason() != Reason.FILE_ERROR;
      Finding.Step step = ofRoute ? Finding.Step.ROUTE : Finding.Step.CONFIGURATION;
      findings = List.of(new Finding(step, Level.PROBLEM, e.getMessage(), Optional.empty()));
    }
    return report(call, findings, hasPool);
  }

  private static int report(Invocation call, List<Finding> findings, boolean hasPool) {
    boolean healthy = isHealthy(findings);
    if (call.json()) {
      call.out().print(JsonObject.ok(healthy).put("findings", json(findings)).toString());
      return healthy ? 0 : 1;
    }
    for (Finding finding : findings) {
      show(
          call,
          finding.level(),
          words(finding.step())
              + ": "
              + finding.found()
              + Advice.on(finding).map(next -> "\n-> " + next).orElse(""));
    }
    if (healthy && !call.has(JOB)) {
      call.err().remark("No job was run. To check that too, use `condor_cod doctor --job`.");
    }
    if (hasPool) {
      call.err()
          .remark(
              "One machine was checked. To check all, use `condor_cod doctor --every-machine`.");
    }
    return healthy ? 0 : 1;
  }

  private static int report(Invocation call, Map<String, List<Finding>> machines) {
    boolean healthy = machines.values().stream().allMatch(DoctorCommand::isHealthy);
    if (call.json()) {
      List<JsonObject> each = new ArrayList<>();
      machines.forEach(
          (name, findings) ->
              each.add(
                  JsonObject.ok(isHealthy(findings))
                      .put("machine", name)
                      .put("findings", json(findings))));
      call.out().print(JsonObject.ok(healthy).put("machines", each).toString());
    } else {
      machines.forEach((name, findings) -> summarize(call, name, findings));
      call.err().remark("For one machine's details, use `condor_cod doctor -name MACHINE`.");
    }
    return healthy ? 0 : 1;
  }

  /** One line, with the first sentence of each of the worst findings. */
  private static void summarize(Invocation call, String machine, List<Finding> findings) {
    Level worst =
        findings.stream().map(Finding::level).max(Comparator.naturalOrder()).orElse(Level.OK);
    String summary =
        findings.stream()
            .filter(finding -> finding.level() == worst)
            .map(finding -> finding.found().replaceFirst("(?s)(?<=\\.) .*|\n.*", ""))
            .collect(Collectors.joining(" "));
    show(call, worst, machine + ": " + (worst == Level.OK ? "All is in place." : summary));
  }

  private static boolean isHealthy(List<Finding> findings) {
    return findings.stream().noneMatch(finding -> finding.level() == Level.PROBLEM);
  }

  private static String words(Finding.Step step) {
    return step.name().replace('_', ' ').toLowerCase(Locale.ROOT);
  }

  private static List<JsonObject> json(List<Finding> findings) {
    return findings.stream().map(DoctorCommand::json).toList();
  }

  private static JsonObject json(Finding finding) {
    return new JsonObject()
        .put("step", finding.step().name())
        .put("level", finding.level().name())
        .put("found", finding.found())
        .put("advice", Advice.on(finding));
  }

  private static void show(Invocation call, Level severity, String text) {
    String level = severity.name();
    boolean coloured = call.shell().showsColour(call.out());
    if (coloured) {
      call.out().draw("\033[" + colour(severity) + "m" + level + "\033[0m");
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
