package org.condorcod.cli.internal.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.condorcod.cli.internal.io.ShellWords;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/**
 * Encodes a command for the starter's login script. That script splits the command line at spaces,
 * expands file name patterns in it, and then evaluates it. So the line holds neither.
 */
final class RemoteCommand {
  /** The line reaches the script in one variable, which Linux limits to 128 KiB. */
  private static final int MAX_LENGTH = 120_000;

  /**
   * Leaves a process with the job's environment in the login's session. By that the end of the job
   * finds the session's other processes, also those with no parent and no environment left.
   */
  static final String MARK_SESSION =
      "(trap '' HUP INT TERM; sleep 2147483647 </dev/null >/dev/null 2>&1 &); ";

  /** Runs the login script again with no command, for which it starts the user's shell. */
  static final String SHELL = "SSH_ORIGINAL_COMMAND= exec \"$0\"";

  private RemoteCommand() {}

  static String encode(List<String> words) {
    var script = new StringBuilder("exec");
    words.forEach(word -> script.append(' ').append(ShellWords.quote(word)));
    var escaped = new StringBuilder();
    for (byte b : script.toString().getBytes(UTF_8)) {
      if (b > 0 && Character.isLetterOrDigit(b)) {
        escaped.append((char) b);
      } else {
        escaped.append('\\').append(Integer.toOctalString(01000 | (b & 0xff)).substring(1));
      }
    }
    if (escaped.length() > MAX_LENGTH) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED, "The command is too long for ssh. Use `condor_cod run` instead.");
    }
    // The outer shell stays, to turn death by signal n into the status 128 + n.
    return "/bin/sh -c \"$(printf '" + escaped + "')\"; exit";
  }
}
