package org.condorcod.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Looks at processes through Linux's /proc, where those of a pool's jobs show too. */
public final class Processes {
  private Processes() {}

  /**
   * Returns the live processes whose command line, with a space between arguments, holds the
   * marker. A zombie has no command line, and so counts as gone.
   */
  public static List<ProcessHandle> withMarker(String marker) {
    return ProcessHandle.allProcesses().filter(p -> commandLine(p).contains(marker)).toList();
  }

  /** Tells whether a signal has stopped the process. */
  public static boolean isStopped(ProcessHandle process) {
    return read(process, "status").contains("\nState:\tT");
  }

  static String commandLine(ProcessHandle process) {
    return read(process, "cmdline").replace('\0', ' ');
  }

  private static String read(ProcessHandle process, String file) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc/" + process.pid(), file)), UTF_8);
    } catch (IOException gone) {
      return "";
    }
  }
}
