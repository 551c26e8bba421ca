package org.condorcod;

import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Pool;

/** Changes a running pool's execute machine, as only its administrator could. */
record ExecuteMachine(Pool pool) {
  /** Runs a shell command as root among the daemons' own mounts, which go with the pool. */
  void administer(String command) {
    String startd = Long.toString(pool.daemon("STARTD").orElseThrow().pid());
    Exit.of(
            new ProcessBuilder(
                "nsenter", "-t", startd, "-m", "-r", "-w", "/bin/bash", "-ec", command))
        .outOrFail();
  }

  /** Puts the scratch folders on a file system of their own, with these mount options. */
  void mountExecuteFolder(String options) {
    administer(
        "mount -t tmpfs -o uid=4201,mode=755," + options + " none " + pool.dir() + "/execute");
  }

  /** Writes a program into the pool's folder, where the configuration can name it. */
  void install(String name, String script) throws IOException {
    Path file = Files.writeString(pool.dir().resolve(name), "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** Submits that many batch jobs that run this long. */
  void submit(String seconds, int count) {
    pool.run(
        "condor_submit",
        "executable=/bin/sleep",
        "arguments=" + seconds,
        "transfer_executable=false",
        "should_transfer_files=yes",
        "initialdir=" + pool.newFolder(),
        "/dev/null",
        "-queue",
        Integer.toString(count));
  }

  /** Starts that many long batch jobs, and returns their processes. */
  List<ProcessHandle> batchJobs(int count) {
    String nap = nap();
    submit(nap, count);
    return sleepers(nap, count);
  }

  /** Stops and continues the startd at random, until the result is closed. */
  AutoCloseable disturbStartd() {
    long startd = pool.daemon("STARTD").orElseThrow().pid();
    var done = new CountDownLatch(1);
    var disturbing =
        new FutureTask<Void>(
            () -> {
              var random = new Random();
              while (!done.await(random.nextInt(600), TimeUnit.MILLISECONDS)) {
                signal("STOP", startd);
                done.await(random.nextInt(400), TimeUnit.MILLISECONDS);
                signal("CONT", startd);
              }
              return null;
            });
    new Thread(disturbing).start();
    return () -> {
      done.countDown();
      disturbing.get();
    };
  }

  private static void signal(String name, long pid) {
    Exit.of(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid)).outOrFail();
  }
}
