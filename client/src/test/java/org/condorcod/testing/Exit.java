package org.condorcod.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.condorcod.internal.text.Secrets;

/** How a process ended, and what it wrote. */
public record Exit(int status, String out, String err) {
  /** Runs a process to its end. Its input is empty, unless the builder redirects it. */
  public static Exit of(ProcessBuilder builder) {
    return of(builder, Await.PATIENCE);
  }

  /** Runs a process to its end; kills it and fails the test if it takes longer than the limit. */
  public static Exit of(ProcessBuilder builder, Duration limit) {
    try {
      Path out = Files.createTempFile("exit", ".out");
      Path err = Files.createTempFile("exit", ".err");
      try {
        Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        process.getOutputStream().close();
        if (!ends(process, limit)) {
          process.descendants().forEach(ProcessHandle::destroyForcibly);
          process.destroyForcibly();
          throw new AssertionError(Secrets.hide(builder.command() + " did not end: " + read(err)));
        }
        return new Exit(process.exitValue(), read(out), read(err));
      } finally {
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the standard output, and fails the test unless the status was 0. */
  public String outOrFail() {
    if (status != 0) {
      throw new AssertionError(toString());
    }
    return out;
  }

  @Override
  public String toString() {
    return Secrets.hide("Exit status " + status + "\nstdout: " + out + "\nstderr: " + err);
  }

  private static boolean ends(Process process, Duration limit) {
    try {
      return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
