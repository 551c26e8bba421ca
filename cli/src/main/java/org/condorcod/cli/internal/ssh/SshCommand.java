package org.condorcod.cli.internal.ssh;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.cli.internal.options.RequestOptions;
import org.condorcod.cli.internal.options.TargetOptions;
import org.condorcod.id.ClaimId;

/** {@code ssh}. */
public final class SshCommand implements Subcommand {

  private static final Option FORWARD =
      Option.value(
              "forward",
              "PORT:HOST:HOSTPORT",
              "Forward a local port to the execute machine, as in ssh -L. May be repeated.")
          .withShortName("-L");
  private static final Option REMOTE_FORWARD =
      Option.value(
              "remote-forward",
              "PORT:HOST:HOSTPORT",
              "Forward a port of the execute machine to here, as in ssh -R. May be repeated.")
          .withShortName("-R");
  private static final Option NO_COMMAND =
      Option.flag("no-command", "Only forward ports, until Ctrl-C.").withShortName("-N");
  private static final Option TTY =
      Option.flag("tty", "Give COMMAND a terminal. A shell gets one by default.");

  /** What a shell exits with if it does not find the command. */
  private static final int NOT_FOUND = 127;

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[OPTIONS] [-- COMMAND...]",
            "It exits with the status of the shell or command. A claim that it made is then released,"
                + " and the processes started in the shell are ended. With an id it joins that claim's"
                + " running job, and leaves the job running; an idle claim is idle again afterwards."
                + " It needs OpenSSH here, and sshd there. For rsync, scp and other tools that call ssh,"
                + " `condor_cod_ssh [OPTIONS] CLAIM [COMMAND]` takes OpenSSH's own options.")
        .withCommand("The program and its arguments. No shell expands them. Default: a shell.")
        .with(FORWARD, REMOTE_FORWARD, NO_COMMAND, TTY)
        .with(TargetOptions.ALL)
        .with(RequestOptions.CHOICE)
        .with(
            RequestOptions.LEASE.withHelp(
                "How long the claim lasts if this process dies. Default: 1m."),
            IdOptions.ID.withHelp("Use this claim, and join its job if it has one."),
            IdOptions.ID_FILE.withHelp("Read the id from this file. This keeps its key out of ps."))
        .with(ClientOptions.GRACE)
        .with(
            ClientOptions.TIMEOUT.withHelp(
                "The limit for each step, but not for the session. Default: 30s."))
        .with(ClientOptions.TOKEN)
        .example("condor_cod ssh -requirements 'Memory >= 4096'")
        .example("condor_cod ssh -L 8888:localhost:8888 -- jupyter notebook --no-browser")
        .example("condor_cod ssh --id-file claim.id --tty -- top");
  }

  @Override
  public int run(Invocation call) {
    for (Option id : IdOptions.ALL) {
      call.refuseTogether(id, RequestOptions.LEASE);
      RequestOptions.CHOICE.forEach(choice -> call.refuseTogether(id, choice));
    }

    if (call.shell().program().equals(SshTool.NAME)
        && !IdOptions.isGiven(call)
        && call.command().stream().limit(1).anyMatch(word -> SshTool.isClaim(word, call.shell()))) {
      throw CommandFailure.usage(
              "Before a claim, " + SshTool.NAME + " takes only OpenSSH's options")
          .advise("For ours, use `condor_cod ssh --id-file FILE`.");
    }
    var ssh = new OpenSsh(call, arguments(call));
    JsonObject result = JsonObject.ok(true);
    int status =
        IdOptions.isGiven(call) ? onHeldClaim(call, ssh, result) : onNewClaim(call, ssh, result);
    if (status == NOT_FOUND && call.command().size() == 1 && call.command().get(0).contains(" ")) {
      call.err().remark("No shell reads the command. To run a line of shell, put sh -c before it.");
    }
    if (call.json()) {
      call.out().print(result.put("exitStatus", status).toString());
    }
    return status;
  }

  private static SshArguments arguments(Invocation call) {
    call.refuseTogether(NO_COMMAND, TTY);
    if (call.has(NO_COMMAND) && !call.command().isEmpty()) {
      throw CommandFailure.usage("You cannot specify both -N and a command");
    }
    List<String> options = new ArrayList<>(List.of("-oIdentityAgent=none"));
    call.all(FORWARD).forEach(forward -> options.addAll(List.of("-L", forward)));
    call.all(REMOTE_FORWARD).forEach(forward -> options.addAll(List.of("-R", forward)));
    if (call.has(NO_COMMAND)) {
      options.add("-N");
    } else if (call.has(TTY)) {
      options.add("-tt");
    } else if (call.command().isEmpty()) {
      options.add("-t");
    }
    return new SshArguments(options, RemoteCommand.of(call.command()));
  }

  private static int onHeldClaim(Invocation call, OpenSsh ssh, JsonObject result) {
    List<ClaimId> ids = IdOptions.ids(call);
    if (ids.size() > 1) {
      throw CommandFailure.usage("ssh takes one id, but " + ids.size() + " were given");
    }
    try (CodClient cod = IdOptions.client(call)) {
      Claim claim = IdOptions.claim(call, cod, ids.get(0));
      int status = new SshSessions(call, ssh, cod).onClaim(claim, RemoteCommand.Place.OWN_JOB);
      result.put("id", claim.id());
      return status;
    }
  }

  private static int onNewClaim(Invocation call, OpenSsh ssh, JsonObject result) {
    ClaimRequest request =
        RequestOptions.request(call, TargetOptions.target(call).orElse(Target.nearest()))
            .withLease(call.duration(RequestOptions.LEASE).orElse(SshSessions.DEFAULT_LEASE));
    try (CodClient cod = ClientOptions.builder(call).build();
        Claim claim = cod.request(request)) {
      result.put("id", claim.id());
      return new SshSessions(call, ssh, cod).onIdleClaim(claim, "ssh", RemoteCommand.Place.OWN_JOB);
    }
  }
}
