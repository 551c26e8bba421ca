package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.cli.internal.io.ProcessEnvironment;
import org.condorcod.cli.internal.io.Signals;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;

/** Runs the command inside the test's JVM, in a folder and an environment of the test's own. */
final class TestCli {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private String program = ProcessEnvironment.NAME;
  private String input = "";
  private OutputStream stdout;

  TestCli(Path folder) {
    this.folder = folder;
    environment.put("CONDOR_CONFIG", "ONLY_ENV");
    environment.put("_CONDOR_COLLECTOR_HOST", "");
  }

  /** The variables that make a stub this machine's startd, and its pool. */
  static Map<String, String> environmentFor(StubStartd stub, Path folder) {
    Path addressFile = write(folder.resolve(".startd_address"), stub.address() + "\n");
    return Map.of(
        "CONDOR_CONFIG", "ONLY_ENV",
        "_CONDOR_STARTD_ADDRESS_FILE", addressFile.toString(),
        "_CONDOR_COLLECTOR_HOST", stub.collector());
  }

  TestCli on(StubStartd stub) {
    environment.putAll(environmentFor(stub, folder));
    return this;
  }

  TestCli env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  TestCli named(String name) {
    program = name;
    return this;
  }

  TestCli stdin(String text) {
    input = text;
    return this;
  }

  TestCli stdout(OutputStream stream) {
    stdout = stream;
    return this;
  }

  Exit run(String... args) {
    return start(args).exit();
  }

  Running start(String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var shell =
        new ProcessEnvironment(
            program,
            Map.copyOf(environment),
            folder,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new Output(stdout == null ? out : stdout, Output.STDOUT),
            new Output(err, Output.STDERR));
    var status = new CompletableFuture<Integer>();
    var thread =
        new Thread(() -> status.complete(new Dispatcher(shell, Signals.none()).run(List.of(args))));
    thread.start();
    return new Running(thread, status, out, err);
  }

  /** A command that has yet to end. Interrupting its thread is what a signal does. */
  record Running(
      Thread thread,
      CompletableFuture<Integer> status,
      ByteArrayOutputStream out,
      ByteArrayOutputStream err) {
    Exit exit() {
      int code = status.orTimeout(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
      return new Exit(code, out.toString(UTF_8), err.toString(UTF_8));
    }
  }

  /** Standard output, which must be one JSON value and nothing else. */
  static JsonNode json(Exit exit) {
    return json(exit.out());
  }

  static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path write(Path file, String text) {
    try {
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
