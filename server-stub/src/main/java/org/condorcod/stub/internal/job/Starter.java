package org.condorcod.stub.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.condorcod.error.CodException;

/**
 * The parent process of one job. Like a real condor_starter it names its claim on its command line,
 * takes the job from stdin, and leaves no process of the job behind when it ends.
 */
public final class Starter {
  private static final int SIGNALLED = 128;

  private final Process process;
  private final Keeper keeper;
  private final UserLog log;
  private volatile boolean evicted;

  Starter(Process process, Keeper keeper, UserLog log) {
    this.process = process;
    this.keeper = keeper;
    this.log = log;
  }

  /** Starts the job, or tells the user log why it cannot be and returns false. */
  boolean launch(Launch launch, Map<String, String> forced) throws IOException {
    Optional<String> problem = launch.openFiles();
    if (problem.isEmpty()) {
      log.executing();
      problem = launch.whyNotExecutable();
    }
    if (problem.isPresent()) {
      log.failed(problem.get());
      return false;
    }
    Map<String, String> overrides = new HashMap<>(forced);
    overrides.putAll(keeper.familyMark(process.pid()));
    String job;
    try {
      job = launch.shellCommand(overrides);
    } catch (CodException e) {
      log.failed(e.getMessage());
      return false;
    }
    // The trap lets the starter survive a job that signals its own process group.
    try (OutputStream script = process.getOutputStream()) {
      script.write(("trap : HUP INT TERM; (echo; " + job + "); exit\n").getBytes(UTF_8));
    }
    return process.getInputStream().read() >= 0;
  }

  /** Waits for the job to end, clears up after it and logs how it ended. */
  void awaitEnd() {
    boolean complained;
    try (var complaints = process.getErrorStream()) {
      complained = complaints.readAllBytes().length > 0;
    } catch (IOException e) {
      complained = true;
    }
    int status = process.onExit().join().exitValue();
    keeper.finish(process.pid());
    if (evicted) {
      log.evicted();
    } else if (status > SIGNALLED && complained) {
      // Only its "Terminated" or the like tells a signal from an exit status of the same number.
      log.killed(status - SIGNALLED);
    } else {
      log.exited(status);
    }
  }

  /** The starter's process. The job is its descendants. */
  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Stops every process of the job. */
  public void suspend() {
    keeper.suspend(process.pid());
    log.suspended(process.descendants().count());
  }

  /** Lets every process of the job go on. */
  public void resume() {
    keeper.resume(process.pid());
    log.resumed();
  }

  /** Sends TERM to the job's first process. The others are killed once that has ended. */
  public void vacate() {
    evicted = true;
    process.children().forEach(ProcessHandle::destroy);
  }

  /** Kills the job. */
  public void kill() {
    evicted = true;
    process.children().forEach(ProcessHandle::destroyForcibly);
  }
}
