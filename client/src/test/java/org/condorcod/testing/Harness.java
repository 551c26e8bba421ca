package org.condorcod.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A running {@code start} of one of the scripts in {@code src/test/pool}. Each ends its pool when
 * its input closes, which the kernel sees to however this JVM ends.
 */
record Harness(String script, Process process, Path dir, String collector) {
  /** Starts a script that takes a version, a folder and confs. */
  static Harness start(String script, Condor version, String... confs) {
    if (version == Condor.V23 && "basic".equals(System.getProperty("suite"))) {
      throw new AssertionError("mvn verify has no HTCondor 23: use @Versions or @Extended");
    }
    return start(script, List.of(Integer.toString(version.major())), List.of(confs));
  }

  static Harness start(String script, List<String> beforeDir, List<String> afterDir) {
    skipWherePoolsCannotRun();
    // Short, because the daemons' socket paths have a limit.
    Path dir =
        Path.of("/tmp/pool-" + Long.toString(ThreadLocalRandom.current().nextLong(1L << 40), 36));
    List<String> command = new ArrayList<>(List.of(path(script), "start"));
    command.addAll(beforeDir);
    command.add(dir.toString());
    command.addAll(afterDir);
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      StringBuilder output = new StringBuilder();
      for (String line; (line = process.inputReader(UTF_8).readLine()) != null; ) {
        if (line.matches("(127\\.0\\.0\\.1|cm\\.pool\\.test):\\d+")) {
          return new Harness(script, process, dir, line);
        }
        output.append('\n').append(line);
      }
      throw new AssertionError(command + " failed:" + output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String path(String script) {
    return Checkout.resolve("client/src/test/pool/" + script).toString();
  }

  static void skipWherePoolsCannotRun() {
    Exit check =
        System.getProperty("os.name").equals("Linux")
            ? Exit.of(new ProcessBuilder(path("condor-pool"), "check"))
            : new Exit(2, "", "this is not Linux");
    Skip.unless(
        check.status() == 0,
        "A real HTCondor pool needs root on Debian (" + check.err().strip() + ")");
  }

  /** Prepares a call of the script on this pool. */
  ProcessBuilder call(String verb, String... arguments) {
    ProcessBuilder builder = new ProcessBuilder(path(script), verb, dir.toString());
    builder.command().addAll(List.of(arguments));
    return builder;
  }

  ProcessBuilder command(String user, String... command) {
    ProcessBuilder builder = call("run", command);
    builder.environment().put("AS", user);
    return builder;
  }

  void stop() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Await.until("the pool to end", () -> !process.isAlive());
  }
}
