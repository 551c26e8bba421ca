package org.condorcod.cli.internal.commands;

import static org.condorcod.cli.internal.options.RequestOptions.AT_LEAST;
import static org.condorcod.cli.internal.options.RequestOptions.COUNT;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.RequestOptions;
import org.condorcod.cli.internal.options.TargetOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.stub.StubStartd;

/** {@code run}. */
public final class RunCommand implements Subcommand {
  /** Neither success nor our own failure; and as in env(1), a status that programs avoid. */
  static final int UNKNOWN_STATUS = 125;

  private static final Option STUB =
      Option.flag("stub", "Run on a stub startd inside this process. It needs no HTCondor.");
  private static final Option DIRECTORY =
      Option.value("directory", "DIR", "The job's working folder. The default is this one.");
  private static final Option ENV =
      Option.value(
          "env", "NAME[=VALUE]", "Give the job this variable; with no value, as it is here.");

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[OPTIONS] -- COMMAND...",
            "It renews the lease meanwhile, and releases on failure, Ctrl-C and TERM too. If the"
                + " execute machine shares the working folder, it relays the job's output and exits"
                + " with the job's status. If not, the status is unknown, and it exits with 125.")
        .withCommand("The program and its arguments. No shell expands them.")
        .with(TargetOptions.ALL)
        .with(STUB, RequestOptions.REQUIREMENTS)
        .with(
            RequestOptions.LEASE.withHelp("The claim's life if this process dies: 1m by default."))
        .with(COUNT, AT_LEAST, DIRECTORY, ENV, ClientOptions.GRACE, ClientOptions.NO_SECOND_CLAIM)
        .with(
            ClientOptions.TIMEOUT.withHelp(
                "The limit for each step, but not the job: 30s by default."))
        .with(ClientOptions.TOKEN)
        .example("condor_cod run --stub -- /bin/sh -c 'echo hello'")
        .example("condor_cod run -requirements 'Memory >= 1' --env LANG=C -- date")
        .example("condor_cod run --count 2 -- /bin/sh -c 'echo copy $CONDOR_COD_INDEX'");
  }

  @Override
  public int run(Invocation call) {
    call.refuseWithout(COUNT, AT_LEAST);
    call.refuseTogether(
        STUB, TargetOptions.ADDRESS, TargetOptions.NAME, TargetOptions.POOL, ClientOptions.TOKEN);
    Program program = program(call);
    if (call.has(STUB)) {
      try (StubStartd stub = StubStartd.start()) {
        return run(
            call,
            ClientOptions.configure(stub.client(), call),
            Target.address(stub.address()),
            program);
      }
    }
    Target target = TargetOptions.target(call).orElse(RequestOptions.defaultTarget(call));
    try {
      return run(call, ClientOptions.builder(call), target, program);
    } catch (CodException e) {
      if (e.reason() != Reason.DAEMON_NOT_FOUND || TargetOptions.target(call).isPresent()) {
        throw e;
      }
      throw CommandFailure.of(e).advise("To try it with no HTCondor at all, add " + STUB + ".");
    }
  }

  private static int run(
      Invocation call, CodClient.Builder client, Target target, Program program) {
    ClaimRequest request = RequestOptions.request(call, target);
    List<Outcome> outcomes;
    try (CodClient cod = client.build();
        var progress = call.progress(false)) {
      outcomes = cod.run(request, RequestOptions.spread(call, progress), program);
    }
    int status = 0;
    for (Outcome outcome : outcomes) {
      int own = report(call, outcome, outcomes.size() > 1 ? outcome.id() + ": " : "");
      status = status == 0 ? own : status;
    }
    if (call.json()) {
      call.out()
          .print(
              ClaimResult.json(
                      outcomes.stream()
                          .map(
                              each ->
                                  ClaimResult.of(each, "")
                                      .with(
                                          "exitStatus",
                                          each.exitStatus().isPresent()
                                              ? each.exitStatus().getAsInt()
                                              : null))
                          .toList())
                  .put("exitStatus", status)
                  .toString());
    }
    return status;
  }

  /** Says what is unusual about one copy's end, and returns the exit status that it calls for. */
  private static int report(Invocation call, Outcome outcome, String which) {
    int status = outcome.exitStatus().orElse(UNKNOWN_STATUS);
    if (outcome.failure().isPresent()) {
      call.err().remark(CommandFailure.explain("ERROR: " + which, outcome.failure().get()));
      call.err().remark(CommandFailure.claimsLeft(outcome.failure().get()));
      return 1;
    }
    if (outcome.exitStatus().isEmpty()) {
      call.err()
          .remark(
              "WARNING: "
                  + which
                  + "The job has ended, but its exit status is unknown. That and its output come"
                  + " back only through a working folder that the execute machine shares, and that"
                  + " the job may enter. Choose one with --directory. If this is one, the job"
                  + " never started: daemons that run as root start none for root, for one."
                  + " `condor_cod doctor` checks your identity.");
    } else if (status != 0 && !which.isEmpty()) {
      call.err().remark(which + "exit status " + status);
    }
    return status;
  }

  private static Program program(Invocation call) {
    if (call.command().isEmpty()) {
      throw CommandFailure.usage("You must give a command to run, after --");
    }
    Path directory = call.path(DIRECTORY).orElse(call.shell().directory());
    // With --json, stdout holds the JSON and nothing else.
    Output out = call.json() ? call.err() : call.out();
    return Program.of(call.command())
        .in(directory)
        .withEnvironment(variables(call))
        .relayingTo(out.stream(), call.err().stream());
  }

  private static Map<String, String> variables(Invocation call) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String entry : call.all(ENV)) {
      int equals = entry.indexOf('=');
      String value =
          equals < 0 ? call.shell().environment().get(entry) : entry.substring(equals + 1);
      if (value == null) {
        throw new CodException(
            Reason.INVALID_ARGUMENT,
            ENV
                + " names "
                + TerminalText.echo(entry)
                + ", which is not set. Give it as NAME=VALUE.");
      }
      variables.put(equals < 0 ? entry : entry.substring(0, equals), value);
    }
    return variables;
  }
}
