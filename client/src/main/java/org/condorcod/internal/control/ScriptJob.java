package org.condorcod.internal.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.condorcod.Job;

/** A job that runs one of our own scripts, which travels in the job's environment. */
public final class ScriptJob {
  private static final String VARIABLE = "CONDOR_COD_SCRIPT";

  private ScriptJob() {}

  public static Job.Builder of(
      String resource, List<String> arguments, Map<String, String> variables) {
    List<String> command = new ArrayList<>();
    command.addAll(List.of("/bin/sh", "-c", "eval \"$(printf %b \"$" + VARIABLE + "\")\""));
    command.add("condor_cod");
    command.addAll(arguments);
    Map<String, String> environment = new HashMap<>(variables);
    environment.put(VARIABLE, escape(withoutComments(resource)));
    return Job.command(command).environment(environment);
  }

  /** The text in printable ASCII, for {@code printf %b} to undo. An ad cannot carry all text. */
  public static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (byte b : text.getBytes(UTF_8)) {
      if (b >= ' ' && b <= '~' && b != '\\' && b != '"') {
        escaped.append((char) b);
      } else {
        escaped.append("\\0").append(b >> 6 & 3).append(b >> 3 & 7).append(b & 7);
      }
    }
    return escaped.toString();
  }

  private static String withoutComments(String resource) {
    try (InputStream in = Objects.requireNonNull(ScriptJob.class.getResourceAsStream(resource))) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(String::strip)
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .collect(Collectors.joining("\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
