package org.condorcod.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Slurm with one node, behind {@code slurm.sh}. It times itself. */
final class Slurm implements AutoCloseable {
  private final Process script;

  Slurm(Path folder) throws IOException {
    try (InputStream source = Slurm.class.getResourceAsStream("slurm.sh")) {
      Files.copy(source, folder.resolve("slurm.sh"));
    }
    script =
        new ProcessBuilder(
                "unshare",
                "--net",
                "--mount",
                "--uts",
                "--pid",
                "--fork",
                "--kill-child",
                "--mount-proc",
                "bash",
                "slurm.sh")
            .directory(folder.toFile())
            .redirectError(Redirect.INHERIT)
            .start();
    time(3);
  }

  /** Returns the nanoseconds of each {@code srun true}. */
  long[] time(int runs) throws IOException {
    script.outputWriter(UTF_8).append(runs + "\n").flush();
    String line = script.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException("Slurm did not run");
    }
    return Arrays.stream(line.strip().split(" ", -1)).mapToLong(Long::parseLong).toArray();
  }

  @Override
  public void close() throws IOException {
    script.getOutputStream().close();
  }
}
