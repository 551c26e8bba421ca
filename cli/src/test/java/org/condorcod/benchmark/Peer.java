package org.condorcod.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.condorcod.testing.Pool;

/** HTCondor 23's C++ client, behind {@code peer.py}. It times itself, and runs as root as we do. */
final class Peer implements AutoCloseable {
  private final Process python;

  /** Starts it, with further {@code NAME=value} variables in its environment. */
  Peer(Pool pool, String... variables) throws IOException {
    Path script = pool.newFolder().resolve("peer.py");
    try (InputStream source = Peer.class.getResourceAsStream("peer.py")) {
      Files.copy(source, script);
    }
    List<String> command = new ArrayList<>(List.of("env"));
    command.addAll(List.of(variables));
    command.addAll(List.of("python3", script.toString()));
    python =
        pool.command("root", command.toArray(String[]::new))
            .redirectError(Redirect.INHERIT)
            .start();
  }

  /** Runs one of the script's tasks, and returns the numbers that it gives. */
  long[] run(String... task) throws IOException {
    python.outputWriter(UTF_8).append(String.join(" ", task)).append('\n').flush();
    String line = python.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException("The peer failed at " + task[0]);
    }
    return Arrays.stream(line.split(" ", -1))
        .filter(word -> !word.isEmpty())
        .mapToLong(Long::parseLong)
        .toArray();
  }

  @Override
  public void close() throws IOException {
    python.getOutputStream().close();
  }
}
