package org.condorcod.cli.internal.run;

import java.util.List;
import org.condorcod.Attachment;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.Progress;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.cli.internal.options.TargetOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;

/** {@code attach}. */
public final class AttachCommand implements Subcommand {
  private static final Option KEEP =
      Option.flag("keep", "Leave the job's folder and the claim, so that you can attach again.");
  private static final Option NO_FOLLOW =
      Option.flag("no-follow", "Only print the output so far. Fetch and remove nothing.");

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[OPTIONS]",
            "It prints the output of a job of `run --detach` from its start, follows it, fetches the downloads, and exits with the job's status."
                + " Then it removes the job's folder on the execute machine, and releases the claim."
                + " After Ctrl-C or a failure the job and its folder are as they were. It also works after the claim has gone.")
        .with(IdOptions.ALL)
        .with(ProgramOptions.DOWNLOAD, KEEP, NO_FOLLOW, ProgramOptions.LABEL)
        .with(TargetOptions.ALL)
        .with(
            ClientOptions.TIMEOUT.withHelp(
                "The limit for each step, but not for the job. Default: 30s."))
        .with(ClientOptions.TOKEN)
        .example("condor_cod attach --id-file job.id")
        .example("condor_cod attach --id-file job.id --no-follow")
        .example("condor_cod attach --id-file job.id --download results --keep");
  }

  @Override
  public int run(Invocation call) {
    call.refuseTogether(NO_FOLLOW, ProgramOptions.DOWNLOAD);
    List<ClaimId> ids = IdOptions.ids(call);
    List<Outcome> outcomes;
    try (var progress = call.progress(false);
        CodClient cod = IdOptions.client(call)) {
      outcomes = cod.attach(IdOptions.claims(call, cod, ids), attachment(call, progress));
    } catch (CodException e) {
      throw e.reason() == Reason.CANCELLED
          ? new CodException(
                  Reason.CANCELLED,
                  "Interrupted. The job was not stopped, and you can attach again.",
                  e)
              .withClaimsLeft(e.claimsLeft())
          : e;
    }
    int status = new RunReport(call, true).print(outcomes);
    if (call.has(NO_FOLLOW)) {
      long running =
          outcomes.stream()
              .filter(job -> job.exitStatus().isEmpty() && job.failure().isEmpty())
              .count();
      if (running > 0) {
        call.err()
            .remark(
                ids.size() == 1
                    ? "The job has not ended yet."
                    : running + " of " + ids.size() + " jobs have not ended yet.");
      }
    }
    return status;
  }

  private static Attachment attachment(Invocation call, Progress progress) {
    Attachment how =
        Attachment.create()
            .relayingTo(
                ProgramOptions.jobOutput(call, progress), ProgramOptions.jobErrors(call, progress))
            .downloadingInto(call.shell().directory())
            .reportingTo(new ProgramOptions.Transfers(progress));
    for (String path : call.all(ProgramOptions.DOWNLOAD)) {
      how = how.downloading(path);
    }
    how = call.has(ProgramOptions.LABEL) ? how.labelled() : how;
    how = call.has(KEEP) ? how.keeping() : how;
    return call.has(NO_FOLLOW) ? how.withoutFollowing() : how;
  }
}
