package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.condorcod.Job;
import org.condorcod.Vacate;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.control.Watchdog;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.run.RunProtocol.Order;
import org.condorcod.internal.run.RunProtocol.Route;
import org.condorcod.internal.run.RunProtocol.Topic;
import org.condorcod.internal.starter.Announcement;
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
  private final ProgramClaim claim;
  private final HelperSite site;
  private final RunPlan plan;
  private final int index;

  private @Nullable ProgramIo io;

  ProgramLauncher(
      HelperJobs helpers, RunThreads threads, ProgramClaim claim, RunPlan plan, int index) {
    this.helpers = helpers;
    this.threads = threads;
    this.claim = claim;
    this.site = claim.site;
    this.plan = plan;
    this.index = index;
  }

  /**
   * Returns once the program runs. After a failure the claim is idle again, if that can be done.
   */
  Supervisor launch() {
    Optional<Duration> limit = plan.program.timeLimit();
    return undoingFailure(
        () ->
            start()
                .<Supervisor>map(
                    connected ->
                        new ProgramSupervisor(
                            claim, connected, limit, System::nanoTime, threads.running::get))
                .orElseGet(() -> new UnobservedSupervisor(claim, limit, System::nanoTime)));
  }

  /** As {@link #launch}, and then leaves the job to itself. */
  void launchDetached() {
    ProgramIo connected = undoingFailure(this::start).orElseThrow();
    try (connected) {
      connected.acknowledgements.send(Topic.SEEN, 0, claim.settings().deadline());
    } catch (CodException e) {
      LOG.debug(() -> "The job will stop waiting for us by itself: " + e.getMessage());
    } finally {
      claim.stopUsing();
    }
  }

  /** Empty if the program runs, but cannot be observed. */
  private Optional<ProgramIo> start() {
    var payload =
        new JobPayload(
            plan,
            index,
            helpers.claims().settings(site, site.settings().deadline()).givesJobsTheirAd());
    JobChannel channel =
        throughStarter(payload).or(() -> throughSharedFolder(payload)).orElse(null);
    if (channel == null) {
      startUnobserved(payload);
      return Optional.empty();
    }
    String slot = plan.attachedTo().map(DetachedFolder::slot).orElse(site.claim().claim().slot());
    var connected = new ProgramIo(channel, plan, index, slot, threads);
    io = connected;
    claim.renewal.tellThrough(channel);
    new ProgramStart(claim, connected, plan, payload).run(channel instanceof StarterChannel);
    return Optional.of(connected);
  }

  private <T> T undoingFailure(Supplier<T> start) {
    try {
      return start.get();
    } catch (RuntimeException | Error e) {
      Interrupts.deferring(interrupted -> undo());
      if (e instanceof CodException failure && failure.startd().isEmpty()) {
        throw site.startd().here(failure);
      }
      throw e;
    }
  }

  private Optional<JobChannel> throughStarter(JobPayload payload) {
    Deadline deadline = site.settings().deadline();
    if (!helpers.mayReachStarters(site, deadline)) {
      return Optional.empty();
    }
    String folder = Script.newFolder();
    Job.Builder job =
        Script.serving(
                wrapper(folder, Route.STARTER, payload), folder, StarterChannel.servedFiles())
            .userLog(".cod-log");
    StarterFinder.Found found =
        helpers.startAndFind(site, folder, () -> activate(job), claim::hasJob).orElse(null);
    if (found != null && found.announcement().way() != Announcement.Way.NONE) {
      claim.foundStarter(found);
      var sender = new JobSender(found.starter(), folder, helpers, site);
      return Optional.of(new StarterChannel(found.starter(), found.announcement(), sender));
    } else if (found != null) {
      Polling.until(deadline, () -> !claim.hasJob()); // We cannot tell it anything, so it ends.
    } else if (claim.hasJob()) {
      claim.endJob(Vacate.FAST);
    } else {
      throw claim.notStarted();
    }
    return Optional.empty();
  }

  private Optional<JobChannel> throughSharedFolder(JobPayload payload) {
    SharedFolderChannel shared = SharedFolderChannel.create(plan.program.folder()).orElse(null);
    if (shared == null) {
      return Optional.empty();
    }
    boolean inUse = false;
    try {
      // Not as an argument: whoever knows this path can write there.
      byte[] path = shared.folder().toString().getBytes(UTF_8);
      Job.Builder job = wrapper(Script.newFolder(), Route.SHARED, payload);
      activate(Script.carrying(job, "CondorCodFolder", path));
      if (!Polling.until(site.settings().deadline(), () -> shared.isInUse() || !claim.hasJob())) {
        throw new CodException(Reason.TIMEOUT, "The job did not start in time.");
      }
      inUse = shared.isInUse();
      return inUse ? Optional.of(shared) : Optional.empty();
    } finally {
      if (!inUse) {
        shared.close();
      }
    }
  }

  private void startUnobserved(JobPayload payload) {
    String cause =
        "The execute machine's starter serves us no files, and no folder is shared with it";
    boolean needsChannel =
        plan.isDetached()
            || plan.attachedTo().isPresent()
            || plan.input().isPresent()
            || !plan.program.downloads().isEmpty();
    if (needsChannel || !payload.isAllInAd()) {
      throw new CodException(
          Reason.UNSUPPORTED,
          cause
              + (plan.isDetached()
                  ? ", so a detached job's results could not be fetched."
                  : ", so input and files cannot be transferred.")
              + " Its administrator can allow that"
              + " with ENABLE_PEEK_JOB and authentication for READ.");
    }
    plan.warnOnce(cause + ". The job will run, but its output and exit status will be unknown.");
    activate(wrapper(Script.newFolder(), Route.NONE, payload));
  }

  private Job.Builder wrapper(String folder, Route route, JobPayload payload) {
    Watchdog watchdog = claim.renewal.watchdog(route != Route.NONE && !plan.isDetached());
    Script script =
        Script.named("run-job.sh")
            .titled("condor_cod-run")
            .with("folder", folder)
            .with("channel", route.word())
            .with("helpers", site.obstacle().isEmpty() ? "yes" : "no");
    if (plan.isDetached()) {
      script
          .with("detached", DetachedFolder.nameOf(site.id()))
          .with("slot", site.claim().claim().slot())
          .with("copy", plan.hasManyCopies() ? index : "")
          .with(
              "timeLimit",
              plan.program.timeLimit().map(limit -> Math.max(1, limit.toSeconds())).orElse(0L))
          .with("grace", site.settings().grace().toSeconds());
    }
    return watchdog
        .label(payload.jobOf(watchdog.startedBy(script)))
        .set("KillSig", Expr.of("SIGUSR1"));
  }

  private void activate(Job.Builder job) {
    claim.activate(job, plan.program.name(), site.settings().deadline());
  }

  /** Unlike a helper job, the watchdog also removes the uploads that have reached the home. */
  private void letWatchdogEnd(ProgramIo connected) {
    Deadline deadline = Deadline.after(ProgramSupervisor.PATIENCE);
    try {
      connected.signals.add(Order.END);
      connected.signals.send(deadline);
      connected.channel.stopSending();
      Polling.until(deadline, () -> !claim.hasJob());
    } catch (CodException e) {
      LOG.debug(() -> "Cannot tell the job to end: " + e.getMessage());
    }
  }

  /** Ends our wrapper, but never a job that somebody else has started on the claim. */
  private boolean undo() {
    claim.stopUsing();
    try (ProgramIo connected = io) {
      if (connected != null) {
        if (plan.isDetached() && !connected.status.ended) {
          letWatchdogEnd(connected);
        }
        Polling.until(Deadline.never(), new JobEnding(claim, connected, System::nanoTime)::step);
      } else if (claim.wasActivated() && claim.hasJob()) {
        claim.endJob(Vacate.FAST);
      }
    } catch (CodException e) {
      if (e.reason() != Reason.CLAIM_NOT_FOUND) {
        LOG.warn("The job that was being started is left to its lease: " + e.getMessage());
      }
    }
    return true;
  }
}
