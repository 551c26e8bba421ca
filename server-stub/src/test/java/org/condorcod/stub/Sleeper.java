package org.condorcod.stub;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.condorcod.Job;
import org.condorcod.testing.Await;
import org.condorcod.testing.Processes;

/** A job that sleeps, and whose processes a test finds by a duration that no other job has. */
record Sleeper(String seconds) implements AutoCloseable {
  Sleeper() {
    this("600." + ThreadLocalRandom.current().nextLong(1L << 40, 1L << 41));
  }

  /** One process. */
  Job job() {
    return Job.command("/bin/sleep", seconds).build();
  }

  /** A shell script in which {@code nap} sleeps. */
  Job script(String text) {
    return Job.command("/bin/sh", "-c", text.replace("nap", "/bin/sleep $0"), seconds).build();
  }

  List<ProcessHandle> processes() {
    return Processes.withMarker(seconds);
  }

  /** Waits until this many of its processes have become {@code sleep}. */
  void awaitAsleep(int count) {
    Await.until(
        count + " sleeping",
        () ->
            processes().stream()
                    .filter(p -> p.info().command().orElse("").endsWith("sleep"))
                    .count()
                == count);
  }

  void awaitGone() {
    Await.until("the job's processes to go", () -> processes().isEmpty());
  }

  void awaitStopped(boolean stopped) {
    Await.until(
        stopped ? "the job to be stopped" : "the job to run",
        () -> {
          List<ProcessHandle> all = processes();
          return !all.isEmpty() && all.stream().allMatch(p -> Processes.isStopped(p) == stopped);
        });
  }

  void kill() {
    processes().forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    kill();
  }
}
