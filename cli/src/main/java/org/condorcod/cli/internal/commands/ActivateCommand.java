package org.condorcod.cli.internal.commands;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.condorcod.Job;
import org.condorcod.classad.Expr;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.cli.internal.options.RequestOptions;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;

/** {@code activate}. */
public final class ActivateCommand implements Subcommand {
  private static final Option KEYWORD =
      Option.value(
              "keyword", "WORD", "Run the job defined by the startd's settings WORD_Cmd and so on.")
          .fromOriginal();
  private static final Option JOB_AD =
      Option.value("jobad", "FILE", "Run the job in this ClassAd file; - for stdin.")
          .fromOriginal();
  private static final Option CLUSTER =
      Option.value("cluster", "N", "The first part of the job's id.").fromOriginal();
  private static final Option PROC =
      Option.value("proc", "N", "The second part of the job's id.").fromOriginal();

  private static final Option LEASE =
      Option.value(
          "lease",
          "TIME",
          "The lease that the claim was requested with; another length replaces that. A -jobad job is then ended when the lease runs out. Without this option, the job can outlive the lease.");

  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax(
                "-id ID (-keyword WORD | -jobad FILE) [OPTIONS]",
                "Success means that the startd has launched the job. If the program then cannot start, the claim becomes Idle again. To learn why, set StarterUserLog in the job ad.")
            .with(KEYWORD, JOB_AD, CLUSTER, PROC, LEASE, LegacyOutput.PROXY)
            .with(
                RequestOptions.REQUIREMENTS.withHelp(
                    "An expression that the starter's ad must make true."));
    return ClaimCommandRunner.withCommonOptions(syntax)
        .example("condor_cod activate --id-file claim.id -keyword NAP")
        .example("echo '[Cmd = \"/bin/sleep\"; Arguments = \"60\"; Iwd = \"/tmp\"]' |")
        .example("  condor_cod activate --id-file claim.id -jobad -");
  }

  @Override
  public int run(Invocation call) {
    if (IdOptions.readsStdin(call) && readsStdin(call)) {
      throw CommandFailure.usage("The id and the job ad cannot both come from stdin");
    }
    List<ClaimId> ids = IdOptions.ids(call);
    Optional<Duration> lease = call.duration(LEASE);
    Job job = job(call);
    printWarnings(call, job);
    return ClaimCommandRunner.run(
        call,
        LegacyCommand.ACTIVATE,
        ids,
        claim ->
            Optional.of((lease.isPresent() ? claim.withLease(lease.get()) : claim).activate(job)));
  }

  private static void printWarnings(Invocation call, Job job) {
    job.warnings().forEach(warning -> call.err().remark("WARNING: " + warning));
    if (job.ignoredAttributes().stream().anyMatch(name -> name.contains("Transfer"))) {
      call.err()
          .remark("To send and fetch files, use `condor_cod run --upload PATH --download PATH`.");
    }
  }

  private static boolean readsStdin(Invocation call) {
    return call.text(JOB_AD).orElse("").equals("-");
  }

  private static Job job(Invocation call) {
    if (!call.has(KEYWORD) && !call.has(JOB_AD)) {
      throw CommandFailure.usage("You must specify -keyword or -jobad for " + call.name());
    }
    // As in the original, the ad overrides the options.
    Job.Builder job =
        Job.builder()
            .id(
                call.number(CLUSTER, -1, Integer.MAX_VALUE).orElse(-1),
                call.number(PROC, -1, Integer.MAX_VALUE).orElse(-1));
    Optional<Expr> requirements = RequestOptions.requirements(call);
    if (requirements.isPresent()) {
      job.requirements(requirements.get());
    }
    if (call.has(KEYWORD)) {
      job.keyword(call.text(KEYWORD).orElseThrow());
    }
    if (readsStdin(call)) {
      job.read(call.shell().in(), "standard input");
    } else if (call.has(JOB_AD)) {
      Path file = call.path(JOB_AD).orElseThrow();
      try {
        job.read(file);
      } catch (CodException e) {
        throw CommandFailure.ofFile(call.text(JOB_AD).orElseThrow(), e.getCause(), e);
      }
    }
    return job.build();
  }
}
