package org.condorcod.stub.internal.job;

import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;

/**
 * The parent process of one job. Like a real condor_starter, it names its claim on its command line
 * and leaves no process of the job behind when it ends.
 */
public final class Starter {
  /** A shell adds this to the number of the signal that killed its child. */
  private static final int SIGNALLED = 128;

  private final StartdProcess startd;
  private final ProcessHandle process;
  private final Launch launch;
  private final UserLog log;
  private final AtomicBoolean finished = new AtomicBoolean();
  private volatile Runnable closePort = () -> {};
  private volatile boolean evicted;
  private volatile boolean forgotten;

  /** After their parent has ended, some of these could not be found any more. */
  private volatile List<ProcessHandle> processesAtEviction = List.of();

  Starter(StartdProcess startd, ProcessHandle process, Launch launch, InstantSource clock) {
    this.startd = startd;
    this.process = process;
    this.launch = launch;
    this.log = new UserLog(launch.userLog().orElse(null), launch.ad(), clock);
  }

  /** Starts the job. If it cannot start, writes the reason to the user log and returns false. */
  boolean launch(StarterPorts.Port port) throws IOException {
    closePort = port.close();
    Optional<String> problem = launch.openFiles();
    if (problem.isEmpty()) {
      log.executing(port.address());
      problem = launch.whyNotExecutable();
    }
    if (problem.isPresent()) {
      log.failed(port.address(), problem.get());
      return false;
    }
    try {
      startd.startJob(process.pid(), launch.shellCommand(startd.marks(process.pid())));
      return true;
    } catch (CodException e) {
      log.failed(port.address(), e.getMessage());
      return false;
    }
  }

  /** Stops serving clients. Returns false if that was done before. */
  boolean markFinished() {
    boolean first = finished.compareAndSet(false, true);
    if (first) {
      closePort.run();
    }
    return first;
  }

  /** Cleans up after the job, whose first process has ended, and logs how it ended. */
  void cleanUp(int status) {
    boolean signalled = status > SIGNALLED && startd.reportedSignal(process.pid());
    if (evicted) {
      processesAtEviction.forEach(ProcessHandle::destroyForcibly);
      startd.signalAll(process.pid(), "KILL");
    }
    startd.finish(process.pid());
    if (evicted) {
      log.evicted();
    } else if (signalled) {
      log.killed(status - SIGNALLED);
    } else {
      log.exited(status);
    }
  }

  /** The starter was killed. Only a startd that still knows it cleans up after it. */
  void cleanUpAfterDeath() {
    if (forgotten) {
      startd.forget(process.pid());
    } else {
      startd.signalAll(process.pid(), "KILL");
      startd.finish(process.pid());
    }
  }

  /** Notes that the startd has forgotten this starter. */
  public void markForgotten() {
    forgotten = true;
  }

  /** The starter's process. The job is its descendants. */
  public ProcessHandle handle() {
    return process;
  }

  /** The job's ad, with what the starter has added. */
  public ClassAd jobAd() {
    return launch.ad();
  }

  /** The real path of the job's scratch folder. */
  public Path scratch() {
    return launch.scratch();
  }

  /** Whether the job has ended. */
  public boolean isFinished() {
    return finished.get();
  }

  /** Stops every process of the job. */
  public void suspend() {
    startd.signalAll(process.pid(), "STOP");
    log.suspended(process.descendants().count());
  }

  /** Continues every process of the job. */
  public void resume() {
    startd.signalAll(process.pid(), "CONT");
    log.resumed();
  }

  /** Sends KillSig to the job's first process. The others are killed when that one has ended. */
  public void vacate() {
    evicted = true;
    processesAtEviction = process.descendants().toList();
    startd.signalFirst(process.pid(), launch.killSignal());
  }

  /** Kills the job. */
  public void kill() {
    evicted = true;
    process.descendants().forEach(ProcessHandle::destroyForcibly);
  }
}
