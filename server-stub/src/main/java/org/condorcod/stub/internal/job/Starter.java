package org.condorcod.stub.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.error.CodException;

/**
 * The parent process of one job. Like a real condor_starter it names its claim on its command line,
 * and leaves no process of the job behind when it ends.
 */
public final class Starter {
  private static final int SIGNALLED = 128;

  private final Process process;
  private final Keeper keeper;
  private final Launch launch;
  private final UserLog log;
  private volatile boolean evicted;

  /** Once their parent has ended, some of these could no longer be told from any other process. */
  private volatile List<ProcessHandle> familyWhenEvicted = List.of();

  Starter(Process process, Keeper keeper, Launch launch, UserLog log) {
    this.launch = launch;
    this.process = process;
    this.keeper = keeper;
    this.log = log;
  }

  /** Starts the job, or tells the user log why it cannot be and returns false. */
  boolean launch(Path folder, Map<String, String> forced) throws IOException {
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
    // In a file, the job's words neither show as the starter's nor depend on this JVM's locale.
    String announce = "echo $$ >" + Keeper.quote(folder.resolve("pid").toString()) + "; echo; ";
    Path script = Files.writeString(folder.resolve("job.sh"), announce + job);
    String start =
        String.join(" ", Keeper.inOwnSession()) + " /bin/sh " + Keeper.quote(script.toString());
    try (OutputStream input = process.getOutputStream()) {
      input.write(("trap : HUP INT TERM; " + start + "; exit\n").getBytes(UTF_8));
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
    familyWhenEvicted.forEach(ProcessHandle::destroyForcibly);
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

  /** Sends its KillSig to the job's first process. The others are killed once that has ended. */
  public void vacate() {
    evicted = true;
    familyWhenEvicted = process.descendants().toList();
    keeper.tell(process.pid(), launch.killSignal());
  }

  /** Kills the job. */
  public void kill() {
    evicted = true;
    process.descendants().forEach(ProcessHandle::destroyForcibly);
  }
}
