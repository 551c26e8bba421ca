package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Pool;

/** An ordinary user of a {@code production} pool, who runs each command as a new process. */
final class SiteUser {
  final Path folder;
  private final Pool pool;
  private final Launcher launcher;
  private final Path sessions;

  SiteUser(Pool pool) {
    this(pool, Launcher.ofCheckout(), pool.newFolder());
  }

  private SiteUser(Pool pool, Launcher launcher, Path folder) {
    launcher.awaitClassArchive();
    this.pool = pool;
    this.launcher = launcher;
    this.folder = folder;
    this.sessions = pool.newFolder().resolve("sessions");
  }

  /** The same user with the earlier commit's command, if {@code .ci/benchmark} was given one. */
  Optional<SiteUser> earlier() {
    return Optional.ofNullable(System.getenv("EARLIER_CHECKOUT"))
        .map(checkout -> Launcher.at(Path.of(checkout, "bin/condor_cod")))
        .map(old -> new SiteUser(pool, old, folder));
  }

  /** Prepares a command, in 64 MB of heap. */
  ProcessBuilder command(String command, String... args) {
    List<String> all =
        new ArrayList<>(List.of(command, "--token", pool.token("coduser2").toString()));
    all.addAll(List.of(args));
    ProcessBuilder builder = launcher.command(all.toArray(String[]::new));
    builder.directory(folder.toFile()).redirectError(folder.resolve("errors").toFile());
    builder.environment().putAll(pool.environment());
    builder.environment().put("CONDOR_COD_SESSION_CACHE", sessions.toString());
    builder
        .environment()
        .merge("CONDOR_COD_JAVA_OPTS", "-Xmx64m", (given, heap) -> given + " " + heap);
    return builder;
  }

  /** Returns the nanoseconds that a command took, which must print exactly that many bytes. */
  long time(long bytes, String command, String... args) throws IOException, InterruptedException {
    return time(bytes, command(command, args));
  }

  /** As above, whatever the command prints. */
  long time(String command, String... args) throws IOException, InterruptedException {
    return time(-1, command, args);
  }

  /** As above, for a shell's pipeline in which {@code "$@"} is the command. */
  long timeIn(String pipeline, long bytes, String command, String... args)
      throws IOException, InterruptedException {
    ProcessBuilder builder = command(command, args);
    List<String> all = new ArrayList<>(List.of("bash", "-o", "pipefail", "-c", pipeline, "bash"));
    all.addAll(builder.command());
    return time(bytes, builder.command(all));
  }

  private long time(long bytes, ProcessBuilder builder) throws IOException, InterruptedException {
    builder.redirectInput(Path.of("/dev/null").toFile());
    long start = System.nanoTime();
    Process process = builder.start();
    long printed = process.getInputStream().transferTo(OutputStream.nullOutputStream());
    awaitSuccess(process);
    long nanos = System.nanoTime() - start;
    if (bytes >= 0) {
      assertThat(printed).as("bytes printed by " + builder.command()).isEqualTo(bytes);
    }
    return nanos;
  }

  void awaitSuccess(Process process) throws IOException, InterruptedException {
    if (process.waitFor() != 0) {
      throw new AssertionError(
          "Status " + process.exitValue() + ": " + Files.readString(folder.resolve("errors")));
    }
  }
}
