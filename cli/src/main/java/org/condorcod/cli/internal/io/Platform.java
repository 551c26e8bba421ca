package org.condorcod.cli.internal.io;

import java.io.File;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** What differs on Windows, where cmd.exe knows no single quotes and programs end in .exe. */
public record Platform(boolean isWindows) {
  public static Platform current() {
    return new Platform(File.separatorChar == '\\');
  }

  /**
   * The text as one word of a command line. On Windows it must hold no double quote, as no id or
   * path does.
   */
  public String quote(String text) {
    return isWindows ? '"' + text + '"' : ShellWords.quote(text);
  }

  public String programFile(String name) {
    return isWindows ? name + ".exe" : name;
  }

  /** Fails on Windows, where the stub has no shell to run a job in. */
  public void requireUnixFor(String option) {
    if (isWindows) {
      throw new CodException(
          Reason.UNSUPPORTED,
          option
              + " does not work on Windows, because its jobs would need a Unix shell here. Use a real pool, or WSL.");
    }
  }
}
