package org.condorcod.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.condorcod.testing.Await;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Exit;

/** A {@code bin/condor_cod}, with the variables that it is run with. */
public record Launcher(Path script, Map<String, String> variables) {
  private static final Path CLASS_CACHE = Checkout.resolve("cli/target/class-cache");

  public static Launcher ofCheckout() {
    return at(Checkout.resolve("bin/condor_cod"));
  }

  public static Launcher at(Path script) {
    return new Launcher(script, Map.of("CONDOR_COD_CLASS_CACHE", CLASS_CACHE.toString()));
  }

  public Launcher with(String name, Object value) {
    return with(Map.of(name, value.toString()));
  }

  public Launcher with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(variables);
    all.putAll(more);
    return new Launcher(script, all);
  }

  public ProcessBuilder command(String... args) {
    ProcessBuilder command =
        new ProcessBuilder(Stream.concat(Stream.of(script.toString()), Stream.of(args)).toList());
    command.environment().putAll(variables);
    return command;
  }

  /** Prepares another program, which finds this launcher on its PATH. */
  public ProcessBuilder onPathOf(String... program) {
    ProcessBuilder command = command().command(program);
    command
        .environment()
        .merge("PATH", script.getParent().toString(), (old, bin) -> bin + ":" + old);
    return command;
  }

  /** Runs it to its end, with time enough to build the checkout first. */
  public Exit run(String... args) {
    return Exit.of(command(args), Duration.ofMinutes(10));
  }

  /** Returns once it starts the JVM with a CDS archive, which it makes in the background. */
  public void awaitClassArchive() {
    Launcher telling = with("CONDOR_COD_JAVA_OPTS", "-XX:+PrintCommandLineFlags");
    telling.run("--version").outOrFail();
    Await.until(
        "the class archive",
        () -> !archiving() && telling.run("--version").out().contains("SharedArchiveFile"));
  }

  private boolean archiving() {
    Path cache = Path.of(variables.get("CONDOR_COD_CLASS_CACHE"));
    try (Stream<Path> files = Files.walk(cache)) {
      return files.anyMatch(file -> file.endsWith("archive.lock"));
    } catch (IOException | UncheckedIOException changing) {
      return true;
    }
  }
}
