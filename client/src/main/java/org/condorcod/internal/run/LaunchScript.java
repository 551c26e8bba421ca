package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.condorcod.Program;
import org.condorcod.internal.control.ShellVariables;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.text.RemotePaths;

/** Writes the shell text that tells {@code launching.sh} what to run, where and how. */
final class LaunchScript {
  private static final Log LOG = Log.of(LaunchScript.class);
  private static final String NETWORK_FILE_SYSTEMS =
      "nfs.*|cifs|smb.*|afs|lustre|gpfs|ceph|panfs|beegfs|fuse.*";

  private final Program program;
  private final String folder;

  /** A folder that is given is the execute machine's, and overrides the program's. */
  LaunchScript(Program program, Optional<String> exactFolder) {
    this.program = program;
    boolean scratch = RunPlan.hasFiles(program) || program.folderRule() == Program.FolderRule.NEVER;
    this.folder =
        exactFolder
            .map(path -> "folderRule=exact wanted=" + quote(path) + "\n")
            .orElseGet(() -> scratch ? "folderRule=scratch\n" : describe(program));
  }

  /** The text for one of several copies; or for the only one, whose index the user may set. */
  byte[] forCopy(OptionalInt index) {
    Map<String, String> variables = new TreeMap<>(program.environment());
    variables.putIfAbsent("CONDOR_COD_INDEX", "0");
    index.ifPresent(number -> variables.put("CONDOR_COD_INDEX", Integer.toString(number)));
    List<String> reserved = ShellVariables.takeReserved(variables);
    StringBuilder text = new StringBuilder(folder);
    if (variables.containsKey("PATH")) {
      text.append("userPath=").append(quote(variables.get("PATH"))).append('\n');
    }
    text.append("programName=").append(quote(program.command().get(0)));
    text.append("\nhasInput=").append(yesOrNo(program.input().isPresent()));
    text.append("\nhasDownloads=").append(yesOrNo(!program.downloads().isEmpty()));
    text.append("\npackDownloads() { :");
    for (int i = 0; i < program.downloads().size(); i++) {
      String download = program.downloads().get(i);
      String word = quote(download.equals(".") ? download : "./" + download);
      text.append("; packDownload ").append(i).append(' ').append(word);
    }
    text.append("; }\nlistDownloads() { :");
    program.downloads().forEach(path -> text.append(" && printf '%s\\0' ").append(quote(path)));
    text.append("; }\ncondor_cod_execute() {\nexport");
    variables.forEach(
        (name, value) -> text.append(' ').append(name).append('=').append(quote(value)));
    text.append("\nexec ").append(commandLine(reserved));
    return text.append("\n}\n").toString().getBytes(UTF_8);
  }

  /** The program gets its name as it was typed. {@code $1} is its full path. */
  private String commandLine(List<String> reservedVariables) {
    List<String> words = new ArrayList<>();
    String name = program.command().get(0);
    if (!reservedVariables.isEmpty()) {
      words.add("/usr/bin/env");
      reservedVariables.forEach(variable -> words.add(quote(variable)));
      // To env, a word with "=" is a variable.
      words.addAll(name.contains("=") ? List.of("/usr/bin/nice -n 0") : List.of());
    }
    words.add(name.startsWith("-") ? "\"$1\"" : quote(name));
    program.command().stream().skip(1).forEach(word -> words.add(quote(word)));
    return String.join(" ", words);
  }

  /** Enough for the job to tell whether it sees this very folder, with nothing written into it. */
  private static String describe(Program program) {
    Path path = program.folder();
    String rule =
        program.folderRule() == Program.FolderRule.IF_SHARED
            ? "shared"
            : Files.isDirectory(path) ? "named" : "required";
    String identity = "inode=none device= boot= onNetwork=no";
    try {
      Map<String, Object> numbers = Files.readAttributes(path, "unix:ino,dev");
      identity =
          "inode="
              + Long.toUnsignedString((Long) Objects.requireNonNull(numbers.get("ino")))
              + (" device=" + numbers.get("dev") + " boot=" + quote(bootId()))
              + (" onNetwork=" + yesOrNo(isOnNetwork(path)));
    } catch (IOException | UnsupportedOperationException e) {
      LOG.debug(() -> "Cannot identify " + path + ": " + e);
    }
    return "folderRule=" + rule + " wanted=" + quote(RemotePaths.of(path)) + " " + identity + "\n";
  }

  private static boolean isOnNetwork(Path path) {
    try {
      return Files.getFileStore(path).type().matches(NETWORK_FILE_SYSTEMS);
    } catch (IOException e) {
      return false; // As in a chroot, whose mounts are not listed.
    }
  }

  /** The same for two processes only if they run on one machine. Empty where there is no /proc. */
  private static String bootId() {
    try (var in = new FileInputStream("/proc/sys/kernel/random/boot_id")) {
      return new String(in.readAllBytes(), US_ASCII).strip();
    } catch (IOException e) {
      return "";
    }
  }

  private static String yesOrNo(boolean value) {
    return value ? "yes" : "no";
  }

  private static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
