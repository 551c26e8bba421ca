package org.condorcod.cli.internal.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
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
  private static final String MARK_SESSION =
      "(trap '' HUP INT TERM; sleep 2147483647 </dev/null >/dev/null 2>&1 &)";

  /**
   * Goes to the folder that a job of {@code run} names, on a line of its own. The login script
   * starts a shell in {@code _CONDOR_JOB_IWD}.
   */
  private static final String ENTER_FOLDER =
      """
      folder=$(cat "$_CONDOR_SCRATCH_DIR/.cod-folder" 2>/dev/null && echo .) &&
        cd "${folder%?.}" 2>/dev/null && export _CONDOR_JOB_IWD="$PWD"\
      """;

  /** To enter a container, the starter gives the line to a shell there instead of to the script. */
  private static final String IN_CONTAINER = "test \"${0##*/}\" = sh";

  /**
   * There the shell gets the environment of the job's first process. For a job of {@code run} that
   * is our script, which has put the site's variables into a file, and has its own in lower case.
   */
  private static final String RESTORE_ENVIRONMENT =
      """
      test -r "${_CONDOR_JOB_AD%/*}/.cod-env" && {
      unset LC_ALL $(env | sed -n 's/^\\([a-z][A-Za-z]*\\)=.*/\\1/p')
      command . "${_CONDOR_JOB_AD%/*}/.cod-env"; }\
      """;

  /** Runs the login script again with no command, for which it starts the user's shell. */
  private static final String SHELL =
      IN_CONTAINER + " && { \"$0\"; exit; }; SSH_ORIGINAL_COMMAND= exec \"$0\"";

  private RemoteCommand() {}

  /** The line that runs these words, or a shell if there are none. */
  static String line(List<String> words, boolean jobEndsAfterwards, StatusMark status) {
    List<String> script = new ArrayList<>();
    if (jobEndsAfterwards) {
      script.add(MARK_SESSION);
    }
    script.add(IN_CONTAINER + " && " + RESTORE_ENVIRONMENT);
    script.add(ENTER_FOLDER);
    script.add(IN_CONTAINER + " && " + status.trap());
    String line = "eval " + encode(String.join("\n", script)) + "; ";
    if (words.isEmpty()) {
      return line + "eval " + encode(SHELL);
    }
    String command = encode("exec " + words.stream().map(ShellWords::quote).collect(joining(" ")));
    if (command.length() > MAX_LENGTH) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED, "The command is too long for ssh. Use `condor_cod run` instead.");
    }
    // The outer shell stays, to turn death by signal n into the status 128 + n.
    return line + "/bin/sh -c " + command + "; exit";
  }

  /** A word that a shell expands to the text. */
  private static String encode(String text) {
    var escaped = new StringBuilder();
    for (byte b : text.getBytes(UTF_8)) {
      if (b > 0 && Character.isLetterOrDigit(b)) {
        escaped.append((char) b);
      } else {
        escaped.append('\\').append(Integer.toOctalString(01000 | (b & 0xff)).substring(1));
      }
    }
    return "\"$(printf '" + escaped + "')\"";
  }
}
