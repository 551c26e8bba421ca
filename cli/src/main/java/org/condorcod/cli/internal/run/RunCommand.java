package org.condorcod.cli.internal.run;

import static org.condorcod.cli.internal.options.RequestOptions.AT_LEAST;
import static org.condorcod.cli.internal.options.RequestOptions.COUNT;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.RunningProgram;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.Platform;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.cli.internal.options.RequestOptions;
import org.condorcod.cli.internal.options.TargetOptions;
import org.condorcod.cli.internal.signal.SignalRelay;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.stub.StubStartd;

/** {@code run}. */
public final class RunCommand implements Subcommand {
  private static final Option STUB =
      Option.flag("stub", "Run on a simulated startd inside this process. It needs no HTCondor.");

  private static final Option EVERY_MACHINE =
      Option.flag(
          "every-machine",
          "Run one copy on each matching machine of the pool, and fail if one cannot be had.");

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[OPTIONS] -- COMMAND...",
            "It prints the job's output as it comes, and exits with the job's status. It renews the"
                + " lease meanwhile, and releases the claim also after a failure, Ctrl-C or TERM."
                + " It passes USR1, USR2 and QUIT on to the job."
                + " The job runs in the current folder if the execute machine shares it and no files"
                + " are transferred; otherwise in a scratch folder.")
        .withCommand("The program and its arguments. No shell expands them.")
        .with(ProgramOptions.ALL)
        .with(DetachOption.DETACH, EachLine.EACH, EachLine.RETRIES)
        .with(TargetOptions.ALL)
        .with(STUB)
        .with(RequestOptions.CHOICE)
        .with(COUNT, AT_LEAST, EVERY_MACHINE)
        .with(
            RequestOptions.LEASE.withHelp(
                "How long the job and the claim last if this process dies. Default: 1m, or 12h with --detach. With an id: the lease that the claim was requested with."),
            IdOptions.ID.withHelp("Run on this idle claim, and keep the claim afterwards."),
            IdOptions.ID_FILE)
        .with(ClientOptions.GRACE, ClientOptions.NO_SECOND_CLAIM)
        .with(
            ClientOptions.TIMEOUT.withHelp(
                "The limit for each step, but not for the job. Default: 30s."))
        .with(ClientOptions.TOKEN)
        .example("condor_cod run --stub -- /bin/sh -c 'echo hello'")
        .example("condor_cod run --upload job.sh --download result.txt -- ./job.sh")
        .example("echo hello | condor_cod run --stdin -requirements 'Memory >= 1' -- wc -c")
        .example("condor_cod run --count 2 -- /bin/sh -c 'echo copy $CONDOR_COD_INDEX'")
        .example("condor_cod run --every-machine --label -- uname -r")
        .example("seq 100 | condor_cod run --each - --count 2 -- echo frame {}")
        .example(
            "condor_cod run --detach job.id --upload job.sh --download result.txt -- ./job.sh");
  }

  @Override
  public int run(Invocation call) {
    refuseConflicts(call);
    var report = new RunReport(call, call.has(DetachOption.DETACH));
    List<Outcome> outcomes;
    try (var progress = call.progress(false)) {
      if (call.has(EachLine.EACH)) {
        var each = new EachLine(call, progress);
        return each.isEmpty() ? each.report() : withRequest(call, each::run);
      }
      Program program = ProgramOptions.program(call, progress);
      Spread spread =
          call.has(EVERY_MACHINE)
              ? Spread.everyMachine(report::missed)
              : RequestOptions.spread(call, progress);
      outcomes =
          call.has(DetachOption.DETACH)
              ? detach(call, program, spread)
              : runToEnd(call, program, spread, report);
    } catch (CodException e) {
      throw CommandFailure.of(report.inPlainWords(e));
    }
    return report.print(outcomes);
  }

  private static List<Outcome> detach(Invocation call, Program program, Spread spread) {
    try (var ids = new DetachOption(call)) {
      List<Outcome> outcomes =
          IdOptions.isGiven(call)
              ? withHeldClaims(call, (cod, claims) -> cod.runDetached(claims, program))
              : withRequest(call, (cod, request) -> cod.runDetached(request, spread, program));
      ids.deliver(outcomes);
      return outcomes;
    }
  }

  private static List<Outcome> runToEnd(
      Invocation call, Program program, Spread spread, RunReport report) {
    var relay = new SignalRelay();
    call.signals().passOn(relay::send);

    Consumer<RunningProgram> started =
        copy -> {
          relay.add(copy);
          report.started(copy);
        };
    return IdOptions.isGiven(call)
        ? withHeldClaims(call, (cod, claims) -> runOn(cod, claims, program, started))
        : withRequest(call, (cod, request) -> cod.run(request, spread, program, started));
  }

  private static void refuseConflicts(Invocation call) {
    call.refuseWithout(COUNT, AT_LEAST);
    call.refuseWithout(EachLine.EACH, EachLine.RETRIES);
    call.refuseTogether(
        EachLine.EACH,
        EVERY_MACHINE,
        DetachOption.DETACH,
        ProgramOptions.STDIN,
        IdOptions.ID,
        IdOptions.ID_FILE);
    call.refuseTogether(EVERY_MACHINE, COUNT);
    call.refuseTogether(DetachOption.DETACH, STUB, ProgramOptions.STDIN, ProgramOptions.LABEL);
    call.refuseTogether(
        STUB, TargetOptions.ADDRESS, TargetOptions.NAME, TargetOptions.POOL, ClientOptions.TOKEN);
    for (Option id : IdOptions.ALL) {
      call.refuseTogether(id, STUB, COUNT, EVERY_MACHINE);
      RequestOptions.CHOICE.forEach(choice -> call.refuseTogether(id, choice));
    }
    if (call.has(ProgramOptions.STDIN) && IdOptions.readsStdin(call)) {
      throw CommandFailure.usage("The id and the job's input cannot both come from stdin");
    }
  }

  private static List<Outcome> withHeldClaims(
      Invocation call, BiFunction<CodClient, List<Claim>, List<Outcome>> work) {
    List<ClaimId> ids = IdOptions.ids(call);
    Optional<Duration> lease = call.duration(RequestOptions.LEASE);
    try (CodClient cod = IdOptions.client(call)) {
      List<Claim> claims = IdOptions.claims(call, cod, ids);
      lease.ifPresent(length -> claims.forEach(claim -> claim.withLease(length)));
      return work.apply(cod, claims);
    }
  }

  private static List<Outcome> runOn(
      CodClient cod, List<Claim> claims, Program program, Consumer<RunningProgram> started) {
    if (claims.size() > 1) {
      return cod.run(claims, program, started);
    }
    // With one id, a failed start is the command's own failure, as for the other commands.
    try (RunningProgram running = claims.get(0).start(program)) {
      started.accept(running);
      return List.of(running.waitFor());
    }
  }

  private static <T> T withRequest(Invocation call, BiFunction<CodClient, ClaimRequest, T> work) {
    if (call.has(STUB)) {
      Platform.current().requireUnixFor(STUB.toString());
      try (StubStartd stub = StubStartd.builder().sharedPort().start();
          CodClient cod = ClientOptions.configure(stub.client(), call).build()) {
        return work.apply(cod, RequestOptions.request(call, Target.address(stub.address())));
      }
    }
    Optional<Target> given = TargetOptions.target(call);
    Target usual = call.has(EVERY_MACHINE) ? Target.pool() : RequestOptions.defaultTarget(call);
    ClaimRequest request = RequestOptions.request(call, given.orElse(usual));
    try (CodClient cod = ClientOptions.builder(call).build()) {
      return work.apply(cod, request);
    } catch (CodException e) {
      if (e.reason() != Reason.DAEMON_NOT_FOUND
          || given.isPresent()
          || call.has(DetachOption.DETACH)) {
        throw e;
      }
      throw CommandFailure.of(e).advise("To try it without HTCondor, add " + STUB + ".");
    }
  }
}
