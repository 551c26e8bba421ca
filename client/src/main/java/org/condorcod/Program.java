package org.condorcod;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.run.ProgramSpec;
import org.jspecify.annotations.Nullable;

/**
 * A command line for {@link CodClient#run}, and where its output goes. It runs on a Unix execute
 * machine, with no input. Immutable: each method returns a changed copy.
 */
public final class Program {
  private final ProgramSpec spec;

  private Program(
      List<String> command,
      Path directory,
      Map<String, String> environment,
      OutputStream out,
      OutputStream err) {
    spec = new ProgramSpec(command, directory, environment, out, err);
  }

  /**
   * The program and its arguments, which no shell expands. It runs in this process's working
   * folder, and writes to this process's standard output and error.
   */
  public static Program of(List<String> command) {
    if (command.isEmpty() || command.get(0).isEmpty()) {
      throw new CodException(Reason.INVALID_ARGUMENT, "There is no command. Name a program.");
    }
    command.forEach(Program::refuseNul);
    return new Program(
        List.copyOf(command), Path.of("").toAbsolutePath(), Map.of(), System.out, System.err);
  }

  /** Runs in this folder; or, if the execute machine lacks it, in the job's scratch folder. */
  public Program in(Path folder) {
    return new Program(
        spec.command(), folder.toAbsolutePath(), spec.environment(), spec.out(), spec.err());
  }

  /** Runs with these variables, beside HTCondor's own and {@code CONDOR_COD_INDEX}. */
  public Program withEnvironment(Map<String, String> variables) {
    variables.forEach(
        (name, value) -> {
          if (!name.matches("[A-Za-z_][A-Za-z0-9_]*")) {
            throw new CodException(
                Reason.INVALID_ARGUMENT,
                "'" + name + "' is no variable name. Use letters, digits and underscores.");
          }
          refuseNul(value);
        });
    return new Program(
        spec.command(), spec.directory(), Map.copyOf(variables), spec.out(), spec.err());
  }

  /** Relays the output to these streams: by whole lines, when several copies run at once. */
  public Program relayingTo(OutputStream output, OutputStream errors) {
    return new Program(spec.command(), spec.directory(), spec.environment(), output, errors);
  }

  private static void refuseNul(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new CodException(
          Reason.INVALID_ARGUMENT, "No program can be given a NUL character. Take it out.");
    }
  }

  ProgramSpec spec() {
    return spec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Program program && spec.equals(program.spec);
  }

  @Override
  public int hashCode() {
    return spec.hashCode();
  }

  /** The program's name. Arguments and variables may hold secrets, and are left out. */
  @Override
  public String toString() {
    return "Program[" + spec.command().get(0) + "]";
  }
}
