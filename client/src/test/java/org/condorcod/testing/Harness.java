package org.condorcod.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A running {@code condor-pool start}. The script ends its pool when its input closes, which the
 * kernel sees to however this JVM ends.
 */
record Harness(Process process, Path dir, String collector) {
  private static final String SCRIPT =
      Checkout.resolve("client/src/test/pool/condor-pool").toString();

  static Harness start(Condor version, Path dir, String... confs) {
    if (version == Condor.V23 && "basic".equals(System.getProperty("suite"))) {
      throw new AssertionError("mvn verify has no HTCondor 23: use @Versions or @Extended");
    }
    skipWherePoolsCannotRun();
    List<String> command = new ArrayList<>();
    command.addAll(List.of(SCRIPT, "start", Integer.toString(version.major()), dir.toString()));
    command.addAll(List.of(confs));
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      StringBuilder output = new StringBuilder();
      for (String line; (line = process.inputReader(UTF_8).readLine()) != null; ) {
        if (line.matches("127\\.0\\.0\\.1:\\d+")) {
          return new Harness(process, dir, line);
        }
        output.append('\n').append(line);
      }
      throw new AssertionError("HTCondor " + version.major() + " did not start:" + output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void skipWherePoolsCannotRun() {
    Exit check =
        System.getProperty("os.name").equals("Linux")
            ? Exit.of(new ProcessBuilder(SCRIPT, "check"))
            : new Exit(2, "", "this is not Linux");
    Skip.unless(
        check.status() == 0,
        "A real HTCondor pool needs root on Debian (" + check.err().strip() + ")");
  }

  ProcessBuilder command(String user, String... command) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(Stream.of(SCRIPT, "run", dir.toString()), Stream.of(command))
                .toArray(String[]::new));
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
