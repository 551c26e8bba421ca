package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Pool;

/** An ordinary user of a {@code production} pool, who runs each command as a new process. */
final class SiteUser {
  final Path folder;
  private final Pool pool;

  SiteUser(Pool pool) {
    Launcher.ofCheckout().awaitClassArchive();
    this.pool = pool;
    this.folder = pool.newFolder();
  }

  /** Returns the nanoseconds that a command took, which must print exactly that many bytes. */
  long time(long bytes, String command, String... args) throws IOException, InterruptedException {
    return timeReading(Path.of("/dev/null"), bytes, command, args);
  }

  /** As above, with this file as its input. */
  long timeReading(Path input, long bytes, String command, String... args)
      throws IOException, InterruptedException {
    return timeRedirected(input, Redirect.PIPE, bytes, command, args);
  }

  /** As above, with its output going to this file. */
  long timeWriting(Path output, String command, String... args)
      throws IOException, InterruptedException {
    return timeRedirected(Path.of("/dev/null"), Redirect.to(output.toFile()), 0, command, args);
  }

  private long timeRedirected(
      Path input, Redirect output, long bytes, String command, String... args)
      throws IOException, InterruptedException {
    List<String> all =
        new ArrayList<>(List.of(command, "--token", pool.token("coduser2").toString()));
    all.addAll(List.of(args));
    ProcessBuilder builder = Launcher.ofCheckout().command(all.toArray(String[]::new));
    builder.directory(folder.toFile()).redirectError(folder.resolve("errors").toFile());
    builder.redirectInput(input.toFile()).redirectOutput(output);
    builder.environment().putAll(pool.environment());
    builder.environment().put("CONDOR_COD_SESSION_CACHE", folder.resolve("sessions").toString());
    builder
        .environment()
        .merge("CONDOR_COD_JAVA_OPTS", "-Xmx64m", (given, heap) -> given + " " + heap);
    long start = System.nanoTime();
    Process process = builder.start();
    long printed = process.getInputStream().transferTo(OutputStream.nullOutputStream());
    int status = process.waitFor();
    long nanos = System.nanoTime() - start;
    assertThat(status).as(all + ": " + Files.readString(folder.resolve("errors"))).isZero();
    if (bytes >= 0) {
      assertThat(printed).as("bytes printed by " + all).isEqualTo(bytes);
    }
    return nanos;
  }

  /** As above, whatever the command prints. */
  long time(String command, String... args) throws IOException, InterruptedException {
    return time(-1, command, args);
  }
}
