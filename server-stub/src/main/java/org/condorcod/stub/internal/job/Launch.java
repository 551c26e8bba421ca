package org.condorcod.stub.internal.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;

/** What a job's ad says to run, and where (jic_local.cpp, os_proc.cpp). */
final class Launch {
  private static final String NOWHERE = "/dev/null";
  private static final String MISSING = "No such file or directory";
  private static final String DENIED = "Permission denied";

  private final ClassAd job;
  private final Path scratch;
  private final Map<String, String> variables;
  private final Path directory;
  private final Path executable;

  /** The job gets the {@code variables}, whatever its own environment says. */
  Launch(ClassAd job, Path scratch, Map<String, String> variables) {
    String command = job.string("Cmd").orElseThrow();
    this.scratch = scratch;
    this.variables = variables;
    this.directory = scratch.resolve(job.string("Iwd").orElse(""));
    this.executable = directory.resolve(command);
    ClassAd.Builder completed = job.toBuilder().set("Cmd", executable.toString());
    job.string("Iwd").ifPresent(given -> completed.set("OrigIwd", given));
    this.job = completed.set("OrigCmd", command).set("Iwd", directory.toString()).build();
  }

  /** The job's ad, with what a starter adds. */
  ClassAd ad() {
    return job;
  }

  Path scratch() {
    return scratch;
  }

  Optional<Path> userLog() {
    return job.string("StarterUserLog").map(directory::resolve);
  }

  /** The signal that asks the job to end, as kill names it. */
  String killSignal() {
    long number = job.integer("KillSig").orElse(0);
    String name = job.string("KillSig").orElse("TERM").toUpperCase(Locale.ROOT);
    return number > 0 ? Long.toString(number) : name.replaceFirst("^SIG", "");
  }

  /** Empties the output files. Returns a real starter's error if a file cannot be opened. */
  Optional<String> openFiles() {
    if (!Files.isReadable(file("In"))) {
      return cannotOpen(file("In"), "input", Files.exists(file("In")));
    }
    for (String stream : List.of("Out", "Err")) {
      Path file = file(stream);
      try {
        // Opening a named pipe would block.
        if (!Files.exists(file) || Files.isRegularFile(file) || Files.isDirectory(file)) {
          Files.write(file, new byte[0]);
        }
      } catch (IOException e) {
        boolean folderExists = Files.exists(file.resolveSibling(""));
        return cannotOpen(file, stream.equals("Out") ? "output" : "error", folderExists);
      }
    }
    return Optional.empty();
  }

  /** A real starter's error, if the program cannot be run. */
  Optional<String> whyNotExecutable() {
    String failed = "Failed to execute '" + executable + "': ";
    if (!Files.isDirectory(directory)) {
      String noFolder = "Cannot access initial working directory \"" + directory + "\" ";
      return Optional.of(failed + noFolder + errno(false));
    }
    if (!Files.isRegularFile(executable) || !Files.isExecutable(executable)) {
      return Optional.of(failed + errno(Files.exists(executable)));
    }
    return Optional.empty();
  }

  /**
   * Shell text that turns the shell into the job, with no environment but the job's own. As under a
   * real starter, the job ignores PIPE.
   *
   * @param marks shell words that set further variables
   * @throws CodException if the arguments or the environment are malformed
   */
  String shellCommand(String marks) {
    Job parsed = Job.of(job);
    List<String> environment = new ArrayList<>();
    environment(parsed).forEach((name, value) -> environment.add(name + "=" + value));
    List<String> command = new ArrayList<>();
    if (executable.toString().contains("=")) {
      // env would take the path for one more variable.
      command.addAll(List.of("/bin/sh", "-c", "exec \"$0\" \"$@\""));
    }
    command.add(executable.toString());
    command.addAll(parsed.arguments());
    return "trap '' PIPE; cd %s && exec /usr/bin/env -i -- %s %s %s <%s >>%s 2>>%s"
        .formatted(
            StartdProcess.quote(directory),
            StartdProcess.quoteAll(environment),
            marks,
            StartdProcess.quoteAll(command),
            StartdProcess.quote(file("In")),
            StartdProcess.quote(file("Out")),
            StartdProcess.quote(file("Err")));
  }

  private Map<String, String> environment(Job parsed) {
    Map<String, String> environment = new LinkedHashMap<>(parsed.environment());
    environment.putAll(variables);
    environment.put("BATCH_SYSTEM", "HTCondor");
    environment.put("_CONDOR_JOB_IWD", directory.toString());
    environment.put("_CONDOR_JOB_PIDS", "");
    environment.put("_CONDOR_SLOT", ""); // A COD job's starter is not told its slot.
    return environment;
  }

  private Path file(String attribute) {
    return directory.resolve(job.string(attribute).filter(s -> !s.isEmpty()).orElse(NOWHERE));
  }

  private static Optional<String> cannotOpen(Path file, String stream, boolean found) {
    String why = found ? DENIED + " (errno 13)" : MISSING + " (errno 2)";
    return Optional.of("Failed to open '" + file + "' as standard " + stream + ": " + why);
  }

  private static String errno(boolean found) {
    return found ? "(errno=13: '" + DENIED + "')" : "(errno=2: '" + MISSING + "')";
  }
}
