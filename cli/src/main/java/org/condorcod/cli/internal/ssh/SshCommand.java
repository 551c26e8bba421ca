package org.condorcod.cli.internal.ssh;

import java.time.Duration;
import java.util.List;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Program;
import org.condorcod.RunningProgram;
import org.condorcod.SshConnection;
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
import org.condorcod.cli.internal.run.WhereLine;
import org.condorcod.id.ClaimId;

/** {@code ssh}. */
public final class SshCommand implements Subcommand {
  private static final Duration DEFAULT_LEASE = Duration.ofMinutes(1);

  /** The starter runs sshd only beside a job, so a new claim gets one that does nothing. */
  private static final List<String> PLACEHOLDER_JOB = List.of("sleep", "2147483647");

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[OPTIONS] [-- COMMAND...]",
            "It exits with the status of the shell or command. A claim that it made is then released,"
                + " and the processes started in the shell are ended. With an id it joins that claim's"
                + " running job, and leaves the job running. It needs OpenSSH here, and sshd there.")
        .withCommand("The program and its arguments. No shell expands them. Default: a shell.")
        .with(OpenSsh.FORWARD, OpenSsh.TTY)
        .with(TargetOptions.ALL)
        .with(RequestOptions.CHOICE)
        .with(
            RequestOptions.LEASE.withHelp(
                "How long the claim lasts if this process dies. Default: 1m."),
            IdOptions.ID.withHelp("Join the running job of this claim."),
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
    OpenSsh ssh = OpenSsh.prepare(call, !IdOptions.isGiven(call));
    JsonObject result = JsonObject.ok(true);
    int status = IdOptions.isGiven(call) ? join(call, ssh, result) : onNewClaim(call, ssh, result);
    if (call.json()) {
      call.out().print(result.put("exitStatus", status).toString());
    }
    return status;
  }

  private static int join(Invocation call, OpenSsh ssh, JsonObject result) {
    List<ClaimId> ids = IdOptions.ids(call);
    if (ids.size() > 1) {
      throw CommandFailure.usage("ssh takes one id, but " + ids.size() + " were given");
    }
    try (CodClient cod = IdOptions.client(call)) {
      Claim claim = IdOptions.claim(call, cod, ids.get(0));
      if (call.err().isTerminal()) {
        claim
            .info()
            .filter(ClaimInfo::hasJob)
            .ifPresent(info -> call.err().remark("Joining the job on " + info.slot() + "."));
      }
      return logIn(call, ssh, claim, result);
    }
  }

  @SuppressWarnings("try") // The job only has to be ended.
  private static int onNewClaim(Invocation call, OpenSsh ssh, JsonObject result) {
    ClaimRequest request =
        RequestOptions.request(call, TargetOptions.target(call).orElse(Target.nearest()))
            .withLease(call.duration(RequestOptions.LEASE).orElse(DEFAULT_LEASE));
    Program placeholder = Program.of(PLACEHOLDER_JOB).inIfShared(call.shell().directory());
    try (CodClient cod = ClientOptions.builder(call).build();
        Claim claim = cod.request(request);
        RunningProgram job = claim.start(WhereLine.addTo(placeholder, call))) {
      return logIn(call, ssh, claim, result);
    }
  }

  private static int logIn(Invocation call, OpenSsh ssh, Claim claim, JsonObject result) {
    result.put("id", claim.id());
    try (SshConnection connection = claim.openSsh()) {
      return ssh.run(connection);
    } finally {
      call.signals().stopRequested(); // From here on, a signal that has come disturbs no clean-up.
    }
  }
}
