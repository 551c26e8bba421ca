package org.condorcod.internal.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.condorcod.Job;
import org.condorcod.Vacate;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.control.Watchdog;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.lease.LeaseRenewer;
import org.condorcod.internal.starter.StarterFinder;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * Starts one copy of a program on an idle claim. It activates {@code run-job.sh} and connects to
 * it: through its starter, or else through a shared folder. The user's program starts only after
 * that, so it never runs twice, and a warning that its status cannot be learned comes first.
 */
final class ProgramLauncher {
  private static final Log LOG = Log.of(ProgramLauncher.class);

  private final HelperJobs helpers;
  private final RunThreads threads;
  private final ClaimHandle claim;
  private final RunPlan plan;
  private final int index;
  private final HelperSite site;
  private final ProgramLease lease;
  private final Uploads uploads;
  private final Uploads.Message firstUpload;
  private boolean activated;
  private @Nullable ProgramIo io;

  ProgramLauncher(
      HelperJobs helpers, RunThreads threads, ClaimHandle claim, RunPlan plan, int index) {
    this.helpers = helpers;
    this.threads = threads;
    this.claim = claim;
    this.plan = plan;
    this.index = index;
    Deadline deadline = claim.settings().deadline();
    site = claim.site(claim.commands(deadline).findForActivation(), deadline);
    lease = new ProgramLease(claim, site.claim(), helpers.claims().areDependable(site, deadline));
    uploads =
        new Uploads(
            plan.script.forCopy(plan.hasManyCopies() ? OptionalInt.of(index) : OptionalInt.empty()),
            plan.uploads);
    firstUpload = uploads.next();
  }

  /**
   * Returns once the program runs. After a failure the claim is idle again, if that can be done.
   */
  ProgramSupervisor launch(LeaseRenewer renewer) {
    lease.start(renewer);
    try {
      JobChannel channel = throughStarter().or(this::throughSharedFolder).orElse(null);
      if (channel == null) {
        startUnobserved();
      } else {
        startProgram(channel);
      }
      return new ProgramSupervisor(
          claim, site.claim(), lease, Optional.ofNullable(io), threads, plan.program.timeLimit());
    } catch (RuntimeException | Error e) {
      Interrupts.deferring(interrupted -> undo());
      throw e;
    }
  }

  private Optional<JobChannel> throughStarter() {
    Deadline deadline = claim.settings().deadline();
    if (!helpers.mayReachStarters(site, deadline)) {
      return Optional.empty();
    }
    String folder = Script.newFolder();
    Job job =
        Script.serving(wrapper(folder, "starter"), folder, StarterChannel.servedFiles())
            .userLog(".cod-log")
            .build();
    StarterFinder.Found found =
        helpers
            .startAndFind(
                site, folder, () -> activate(job, deadline), () -> hasJob(deadline), deadline)
            .orElse(null);
    if (found != null && !found.announcement().way().equals("none")) {
      claim.setStarter(found.starter());
      return Optional.of(new StarterChannel(found.starter(), found.announcement(), helpers, site));
    } else if (found != null) {
      Polling.until(deadline, () -> !hasJob(deadline)); // We cannot tell it anything, so it ends.
    } else if (hasJob(deadline)) {
      claim.commands().deactivate(Vacate.FAST);
    } else {
      throw neverStarted();
    }
    return Optional.empty();
  }

  private Optional<JobChannel> throughSharedFolder() {
    SharedFolderChannel shared = SharedFolderChannel.create(plan.program.folder()).orElse(null);
    if (shared == null) {
      return Optional.empty();
    }
    boolean inUse = false;
    try {
      Deadline deadline = claim.settings().deadline();
      // Not as an argument: whoever knows this path can write there.
      Expr path = Expr.of(Script.escape(shared.folder().toString()));
      activate(
          wrapper(Script.newFolder(), "shared").set("CondorCodFolder", path).build(), deadline);
      if (!Polling.until(deadline, () -> shared.isInUse() || !hasJob(deadline))) {
        throw site.startd().failure(Reason.TIMEOUT, "The job did not start in time.");
      }
      inUse = shared.isInUse();
      return inUse ? Optional.of(shared) : Optional.empty();
    } finally {
      if (!inUse) {
        shared.close();
      }
    }
  }

  private void startUnobserved() {
    String cause =
        "The execute machine's starter serves us no files, and no folder is shared with it";
    if (uploads.hasNext() || plan.input().isPresent() || !plan.program.downloads().isEmpty()) {
      throw site.startd()
          .failure(
              Reason.UNSUPPORTED,
              cause
                  + ", so input and files cannot be transferred. Its administrator can allow that"
                  + " with ENABLE_PEEK_JOB and authentication for READ.");
    }
    plan.warnOnce(cause + ". The job will run, but its output and exit status will be unknown.");
    activate(wrapper(Script.newFolder(), "none").build(), claim.settings().deadline());
  }

  private void startProgram(JobChannel channel) {
    ProgramIo connected = new ProgramIo(channel, plan, index, threads);
    io = connected;
    lease.useFlagsOf(channel);
    StatusLog status = connected.status;
    if (channel instanceof StarterChannel) {
      persist(by -> channel.raise("go", by), () -> true);
    }
    plan.countUploaded(firstUpload.fileBytes());
    for (int number = 1; uploads.hasNext() && !status.ended; number++) {
      Uploads.Message message = uploads.next();
      String file = "upload." + number;
      persist(by -> connected.deliver(file, message.bytes(), by), () -> true);
      plan.countUploaded(message.fileBytes());
    }
    awaitStart(status, channel);
    Path wanted = plan.program.folder();
    if (status.folder.equals("scratch")) {
      plan.warnOnce(
          "The execute machine does not share "
              + wanted
              + ", so the job runs in a scratch folder.");
    } else if (status.folder.equals("other") && Files.isDirectory(wanted)) {
      plan.warnOnce(
          "The job runs in the execute machine's own " + wanted + ", which is not the one here.");
    }
    if (!status.started) {
      throw notStarted(explain(status.refusal));
    }
  }

  /** A program that removes our files at once has started too. */
  private void awaitStart(StatusLog status, JobChannel channel) {
    try {
      persist(by -> status.update(channel, by), () -> status.started || status.ended);
    } catch (CodException e) {
      if (e.reason() != Reason.FILE_ERROR) {
        throw e;
      }
      status.started = true;
    }
  }

  /** Repeats a step until the condition holds after it, through broken connections too. */
  private void persist(Consumer<Deadline> step, BooleanSupplier isDone) {
    Deadline deadline = claim.settings().deadline();
    BooleanSupplier attempt =
        () -> {
          try {
            step.accept(deadline.half());
            return isDone.getAsBoolean();
          } catch (CodException e) {
            if (!ProgramSupervisor.mayPass(e)) {
              throw e;
            } else if (!hasJob(deadline)) {
              throw site.startd().failure(Reason.OUTCOME_UNKNOWN, ProgramSupervisor.KILLED);
            }
            LOG.debug(() -> "Trying again after: " + e.getMessage());
            return false;
          }
        };
    if (!Polling.until(deadline, attempt)) {
      throw site.startd().failure(Reason.TIMEOUT, "The job did not start in time.");
    }
  }

  private Job.Builder wrapper(String folder, String channel) {
    Watchdog watchdog = lease.watchdog(!channel.equals("none"));
    List<Object> arguments =
        new ArrayList<>(List.of(folder, channel, site.obstacle().isEmpty() ? "yes" : "no"));
    arguments.addAll(watchdog.arguments());
    Job.Builder job = Script.job("run-job.sh", "condor_cod-run", arguments.toArray());
    claim.lease().ifPresent(length -> job.set("JobLeaseDuration", Expr.of(length.toSeconds())));
    return Script.carrying(watchdog.label(job), firstUpload.bytes())
        .set("KillSig", Expr.of("SIGUSR1"));
  }

  private void activate(Job job, Deadline deadline) {
    claim.commands(deadline).start(job, site.claim());
    activated = true;
  }

  private boolean hasJob(Deadline deadline) {
    return claim.locator().hasJob(deadline);
  }

  /** Ends our wrapper, but never a job that somebody else has started on the claim. */
  private boolean undo() {
    lease.close();
    claim.setStarter(null);
    try (ProgramIo connected = io) {
      if (activated) {
        ProgramSupervisor.endWrapper(claim, Optional.ofNullable(connected));
      }
    } catch (CodException e) {
      LOG.warn("The job that was being started is left to its lease: " + e.getMessage());
    }
    return true;
  }

  private CodException neverStarted() {
    Deadline deadline = claim.settings().deadline();
    String account = claim.locator().find(deadline).claim().owner();
    return notStarted(
        "its starter ended without running it. Most likely the execute machine has no account '"
            + account
            + "', or runs no jobs under it, as for root; its StarterLog.cod tells");
  }

  private String explain(String refusal) {
    String name = plan.program.command().get(0);
    return switch (refusal) {
      case "no-folder" ->
          "the execute machine has no folder " + plan.program.folder() + " that it may enter";
      case "no-program" -> "the execute machine has no program '" + name + "'";
      case "no-permission" -> "'" + name + "' is not a file that its account may execute";
      default -> "its files could not be written to its scratch folder. Is the disk full?";
    };
  }

  private CodException notStarted(String why) {
    String message = "The job could not start: " + why + (why.endsWith("?") ? "" : ".");
    return site.startd().failure(Reason.JOB_NOT_STARTED, message);
  }
}
