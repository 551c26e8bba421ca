package org.condorcod.property;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.condorcod.Signal;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Pool;

/**
 * Runs a case on the execute machine with no HTCondor: its account, root folder, tools and profile.
 */
final class DirectRun {
  /**
   * Copies the folder "sent" into $1 as an upload does: through links, and only files and folders.
   */
  private static final String UPLOAD =
      """
      find -L sent \\( -type f -o -type d \\) -print0 |
        tar -c --dereference --hard-dereference --no-recursion --null -T - | tar -xp -C "$1"
      """;

  /** The pipes are root's, and the account must be able to open them by name. */
  private static final String ENTER =
      """
      startd=$1 folder=$2; shift 2
      chmod 666 /dev/stdin /dev/stdout /dev/stderr
      umask 022
      exec env --default-signal nsenter --target "$startd" --mount --pid --root --wd="$folder" \\
        setpriv --reuid coduser2 --regid coduser2 --clear-groups \\
        env -i PATH=/usr/bin:/bin USER=coduser2 LOGNAME=coduser2 HOME=/tmp setsid /run/profile "$@"
      """;

  private DirectRun() {}

  /** Takes the upload from the case's folder, and leaves the output there. */
  static Result of(Case given, Pool pool, Path folder) throws Exception {
    Path work = Files.createDirectory(folder.resolve("direct"));
    if (given.upload().isPresent()) {
      var copy = new ProcessBuilder("sh", "-c", UPLOAD, "sh", work.toString());
      Exit.of(copy.directory(folder.toFile())).outOrFail();
    }
    Exit.of(new ProcessBuilder("chown", "-R", "4202:4202", work.toString())).outOrFail();

    long startd = pool.daemon("STARTD").orElseThrow().pid();
    List<String> command = new ArrayList<>(List.of("sh", "-c", ENTER, "sh", "" + startd));
    command.add("/proc/" + startd + "/root" + work);
    command.addAll(given.command());
    // Java closes a process's pipes when it ends, so cat waits for what its children still write.
    List<Process> pipeline =
        ProcessBuilder.startPipeline(
            List.of(new ProcessBuilder(command), new ProcessBuilder("cat")));
    Process nsenter = pipeline.get(0);
    Path out = folder.resolve("direct.out");
    Path err = folder.resolve("direct.err");
    try (var output = new Output(out, signal -> send(signal, nsenter))) {
      var feeding = start(() -> feed(given, nsenter));
      var errors = start(() -> Files.copy(nsenter.getErrorStream(), err));
      start(() -> pipeline.get(1).getInputStream().transferTo(output))
          .get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS);
      String status = Integer.toString(nsenter.waitFor());
      errors.get();
      feeding.get();
      return new Result(status, out, err, Result.toDownload(work, given.downloads()));
    }
  }

  /** Returns whether the program took all its input. */
  private static boolean feed(Case given, Process process) {
    try (OutputStream pipe = process.getOutputStream()) {
      given.input().orElse(InputStream.nullInputStream()).transferTo(pipe);
      return true;
    } catch (IOException unread) {
      return false;
    }
  }

  private static void send(Signal signal, Process nsenter) {
    ProcessHandle child = nsenter.children().findFirst().orElseThrow();
    // Rust's env did not always become its command.
    boolean isEnv = child.info().command().orElse("").matches(".*/(env|coreutils)");
    long program = (isEnv ? child.children().findFirst().orElse(child) : child).pid();
    Exit.of(new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + program)).outOrFail();
  }

  private static <T> FutureTask<T> start(Callable<T> work) {
    var task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }
}
