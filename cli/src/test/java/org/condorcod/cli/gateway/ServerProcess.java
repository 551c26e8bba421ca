package org.condorcod.cli.gateway;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Await;

/**
 * {@code condor_cod serve} or {@code stub} as a real process, once it has said that it is ready.
 */
final class ServerProcess implements AutoCloseable {
  final Process process;
  private final Path out;
  private final Path err;

  ServerProcess(Path dir, String... arguments) throws IOException {
    this(condorCod(dir, Map.of(), arguments));
  }

  ServerProcess(ProcessBuilder command) throws IOException {
    out = Files.createTempFile(command.directory().toPath(), "server", ".out");
    err = Files.createTempFile(command.directory().toPath(), "server", ".err");
    process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    Await.until("the server's address", () -> read(out).endsWith("\n") || !process.isAlive());
    assertThat(process.isAlive()).as(err()).isTrue();
  }

  /** The launcher in that folder, with none of this machine's HTCondor configuration. */
  static ProcessBuilder condorCod(Path dir, Map<String, String> environment, String... arguments) {
    ProcessBuilder command = Launcher.ofCheckout().command(arguments).directory(dir.toFile());
    command.environment().put("CONDOR_CONFIG", "ONLY_ENV");
    command.environment().put("CONDOR_COD_JAVA_OPTS", "-Xmx256m -XX:TieredStopAtLevel=1");
    command.environment().put("CONDOR_COD_SESSION_CACHE", "");
    command.environment().putAll(environment);
    return command;
  }

  List<String> lines() {
    return read(out).lines().toList();
  }

  String err() {
    return read(err);
  }

  /** Sends TERM, and returns the exit status. */
  int stop() throws InterruptedException {
    process.destroy();
    assertThat(process.waitFor(Await.PATIENCE.toSeconds(), SECONDS)).isTrue();
    return process.exitValue();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
