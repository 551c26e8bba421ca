package org.condorcod.cli.internal.io;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What the command inherits from its parent process.
 *
 * @param program the name that it was started by, such as {@code condor_cod_release}
 * @param directory what relative paths start from
 */
public record ProcessEnvironment(
    String program,
    Map<String, String> environment,
    Path directory,
    InputStream in,
    Output out,
    Output err,
    Optional<JobStreams> jobStreams) {
  public static final String NAME = "condor_cod";

  /** Jobs write to the command's own streams. */
  public ProcessEnvironment(
      String program,
      Map<String, String> environment,
      Path directory,
      InputStream in,
      Output out,
      Output err) {
    this(program, environment, directory, in, out, err, Optional.empty());
  }

  public static ProcessEnvironment ofProcess() {
    // Not System.out, which would swallow the error of a full disk or a closed pipe.
    return new ProcessEnvironment(
        System.getProperty("condor_cod.name", NAME),
        System.getenv(),
        Path.of(""),
        System.in,
        new Output(new FileOutputStream(FileDescriptor.out), Output.STDOUT),
        new Output(new FileOutputStream(FileDescriptor.err), Output.STDERR));
  }

  /** The variable's value, unless it is unset or empty. */
  public Optional<String> variable(String name) {
    String value = environment.get(name);
    return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  /** Whether this stream is a terminal that can redraw a line. */
  public boolean isInteractive(Output stream) {
    return !"dumb".equals(environment.get("TERM")) && stream.isTerminal();
  }

  public boolean showsColour(Output stream) {
    return variable("NO_COLOR").isEmpty() && isInteractive(stream);
  }
}
