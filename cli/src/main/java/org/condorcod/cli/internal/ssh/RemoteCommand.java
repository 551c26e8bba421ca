package org.condorcod.cli.internal.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.cli.internal.io.RawText;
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

  /** Without a home the session stays in the scratch folder, and what it leaves there is lost. */
  private static final String ENTER_HOME =
      """
          eval "home=~$(id -un)"
          if cd "$home" 2>/dev/null; then export _CONDOR_JOB_IWD="$PWD" HOME="$PWD"
          else echo "WARNING: This account has no home here. Its working folder ends with the session." >&2; fi\
          """;

  /** HTCondor's sshd may name a path that the machine does not have. */
  private static final String SFTP =
      """
          for folder in /usr/lib/openssh /usr/libexec/openssh /usr/lib/ssh /usr/libexec/ssh /usr/libexec; do
            test -x $folder/sftp-server && exec $folder/sftp-server
          done
          echo "The execute machine has no sftp-server. Use scp -O, or rsync." >&2; exit 127\
          """;

  /** Where a session starts, and what becomes of its processes. */
  enum Place {
    /** The working folder of a job that goes on after the session. */
    RUNNING_JOB,
    /** The working folder of a job that ends with the session, and takes its processes along. */
    OWN_JOB,
    /** The account's home, in such a job. */
    HOME
  }

  /** Empty for a shell. */
  private final String encoded;

  private RemoteCommand(String encoded) {
    this.encoded = encoded;
  }

  /** The program with these arguments, or a shell if there are no words. */
  static RemoteCommand of(List<String> words) {
    words.forEach(RawText::requireUtf8);
    String command = encode("exec " + words.stream().map(ShellWords::quote).collect(joining(" ")));
    if (command.length() > MAX_LENGTH) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED, "The command is too long for ssh. Use `condor_cod run` instead.");
    }
    return new RemoteCommand(words.isEmpty() ? "" : command);
  }

  /** A line for the account's shell, as ssh takes it; or that shell, if the line is empty. */
  static RemoteCommand shellLine(String line) {
    String inShell = "test -x \"$SHELL\" || SHELL=/bin/sh; exec \"$SHELL\" -c \"$1\"";
    return of(line.isEmpty() ? List.of() : List.of("/bin/sh", "-c", inShell, "sh", line));
  }

  static RemoteCommand subsystem(String name) {
    if (!name.equals("sftp")) {
      throw new CodException(Reason.INVALID_ARGUMENT, "The only subsystem is sftp.");
    }
    return of(List.of("/bin/sh", "-c", SFTP));
  }

  boolean isShell() {
    return encoded.isEmpty();
  }

  /** What ssh sends. */
  String line(Place place, StatusMark status) {
    List<String> script = new ArrayList<>();
    if (place != Place.RUNNING_JOB) {
      script.add(MARK_SESSION);
    }
    script.add(IN_CONTAINER + " && " + RESTORE_ENVIRONMENT);
    script.add(place == Place.HOME ? ENTER_HOME : ENTER_FOLDER);
    script.add(IN_CONTAINER + " && " + status.trap());
    String line = "eval " + encode(String.join("\n", script)) + "; ";
    if (isShell()) {
      return line + "eval " + encode(SHELL);
    }
    // The outer shell stays, to turn death by signal n into the status 128 + n.
    return line + "/bin/sh -c " + encoded + "; exit";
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
