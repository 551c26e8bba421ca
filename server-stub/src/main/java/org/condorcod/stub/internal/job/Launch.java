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
  private final Path directory;
  private final Path executable;

  Launch(ClassAd job, Path scratch) {
    this.job = job;
    this.scratch = scratch;
    this.directory = scratch.resolve(job.string("Iwd").orElse(""));
    this.executable = directory.resolve(job.string("Cmd").orElseThrow());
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

  /** Empties the output files. Returns a real starter's complaint if a file cannot be opened. */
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

  /** A real starter's complaint, if the program cannot be run. */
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
   * Shell text that turns the shell into the job, with no environment but the job's own.
   *
   * @throws CodException if the arguments or the environment are malformed
   */
  String shellCommand(Map<String, String> overrides) {
    Job parsed = Job.of(job);
    Map<String, String> environment = usualEnvironment();
    environment.putAll(parsed.environment());
    environment.putAll(overrides);
    List<String> words = new ArrayList<>(List.of("/usr/bin/env", "-i", "--"));
    environment.forEach((name, value) -> words.add(name + "=" + value));

    if (executable.toString().contains("=")) {
      // env would take the path for one more variable.
      words.addAll(List.of("/bin/sh", "-c", "exec \"$0\" \"$@\""));
    }
    words.add(executable.toString());
    words.addAll(parsed.arguments());
    return "cd %s && exec %s <%s >>%s 2>>%s"
        .formatted(
            Keeper.quote(directory.toString()),
            String.join(" ", words.stream().map(Keeper::quote).toList()),
            Keeper.quote(file("In").toString()),
            Keeper.quote(file("Out").toString()),
            Keeper.quote(file("Err").toString()));
  }

  private Map<String, String> usualEnvironment() {
    Map<String, String> variables = new LinkedHashMap<>();
    variables.put("BATCH_SYSTEM", "HTCondor");
    variables.put("_CONDOR_JOB_IWD", directory.toString());
    for (String name : List.of("_CONDOR_SCRATCH_DIR", "TMPDIR", "TMP", "TEMP")) {
      variables.put(name, scratch.toString());
    }
    return variables;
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
