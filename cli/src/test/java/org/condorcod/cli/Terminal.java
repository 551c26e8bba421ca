package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;

/** A command on a real pseudo-terminal, which script(1) provides. */
final class Terminal implements AutoCloseable {
  private final Process script;
  private final Path screen;

  /** The builder's shell must run {@link #commandLine}. */
  Terminal(ProcessBuilder builder) throws IOException {
    screen = builder.directory().toPath().resolve("screen");
    builder.environment().putAll(Map.of("TERM", "xterm", "SHELL", "/bin/sh"));
    script = builder.redirectErrorStream(true).redirectOutput(screen.toFile()).start();
  }

  static String commandLine(String command) {
    return "exec script -qec 'echo \"on $(tty)\"; stty rows 24 cols 80; exec "
        + command
        + "' /dev/null";
  }

  void type(String text) throws IOException {
    script.getOutputStream().write(text.getBytes(UTF_8));
    script.getOutputStream().flush();
  }

  String screen() {
    try {
      return Files.readString(screen);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void await(String text) {
    Await.until(text, () -> !script.isAlive() || screen().contains(text));
    assertThat(screen()).contains(text);
  }

  void resize(int rows, int columns) {
    String device = screen().lines().findFirst().orElseThrow().replace("on ", "").strip();
    Exit.of(new ProcessBuilder("stty", "-F", device, "rows", "" + rows, "cols", "" + columns))
        .outOrFail();
  }

  int awaitExit() {
    Await.until("the command to end", () -> !script.isAlive());
    return script.exitValue();
  }

  /** A folder as the command sees it, in its own mount namespace. */
  Path seenByCommand(String path) {
    return Path.of("/proc/" + command().pid() + "/root" + path);
  }

  ProcessHandle command() {
    return script.children().findFirst().orElseThrow();
  }

  /** Closes the terminal without warning, as when its window is closed. */
  void hangUp() {
    script.destroyForcibly();
  }

  @Override
  public void close() {
    hangUp();
  }
}
