package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.condorcod.Program;
import org.condorcod.internal.control.ShellVariables;
import org.condorcod.internal.text.Log;

/** Writes the shell text that tells {@code launching.sh} what to run, where and how. */
final class LaunchScript {
  private static final Log LOG = Log.of(LaunchScript.class);
  private static final String NETWORK_FILE_SYSTEMS =
      "nfs.*|cifs|smb.*|afs|lustre|gpfs|ceph|panfs|beegfs|fuse.*";

  private final Program program;
  private final String folder;

  LaunchScript(Program program) {
    this.program = program;
    boolean scratch = RunPlan.hasFiles(program) || program.folderRule() == Program.FolderRule.NEVER;
    this.folder = scratch ? "folderRule=scratch\n" : describe(program);
  }

  /** The text for one of several copies; or for the only one, whose index the user may set. */
  byte[] forCopy(OptionalInt index) {
    Map<String, String> variables = new TreeMap<>(program.environment());
    variables.putIfAbsent("CONDOR_COD_INDEX", "0");
    index.ifPresent(number -> variables.put("CONDOR_COD_INDEX", Integer.toString(number)));
    List<String> reserved = ShellVariables.takeReserved(variables);
    String path = variables.get("PATH");

    StringBuilder text = new StringBuilder(folder);
    text.append("searchPath=").append(path == null ? "$userPath" : quote(path)).append('\n');
    text.append("hasInput=").append(yesOrNo(program.input().isPresent())).append('\n');
    text.append("hasDownloads=").append(yesOrNo(!program.downloads().isEmpty()));
    text.append("\npackDownloads() { :");
    for (String download : program.downloads()) {
      String word = quote(download.equals(".") ? download : "./" + download);
      text.append(" && entry next 0 ").append(word).append(" && pack ").append(word);
    }
    text.append("; }\nexecute() {\nset -- /usr/bin/env $reset");
    reserved.forEach(entry -> text.append(' ').append(quote(entry)));
    text.append(" \"$@\"\nexport");
    variables.forEach(
        (name, value) -> text.append(' ').append(name).append('=').append(quote(value)));
    text.append("\nexec \"$@\"\n}\nset --");
    program.command().forEach(word -> text.append(' ').append(quote(word)));
    return text.append('\n').toString().getBytes(UTF_8);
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
    return "folderRule=" + rule + " wanted=" + quote(path.toString()) + " " + identity + "\n";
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
