package org.condorcod.internal.control;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Keeps environment variables intact on their way through a shell. */
public final class ShellVariables {
  /** Names that dash, bash or busybox set, check or refuse to change; and those that break it. */
  private static final String RESERVED =
      "_|IFS|OPTIND|OPTARG|OPTERR|PS[0-4]|PWD|OLDPWD|PPID|E?UID|GROUPS|LINENO|S?RANDOM|SECONDS"
          + "|EPOCH.*|SHLVL|SHELLOPTS|BASH.*|FUNCNAME|HISTCMD|DIRSTACK|PIPESTATUS|POSIXLY_CORRECT";

  private ShellVariables() {}

  /**
   * Removes the variables that a shell would change or drop, and returns them as {@code NAME=value}
   * for {@code env}. The others do better as they are: arguments show in a process listing.
   */
  public static List<String> takeReserved(Map<String, String> variables) {
    Pattern ordinary = Pattern.compile("(?!(?:" + RESERVED + ")$)[A-Za-z_][A-Za-z0-9_]*");
    List<String> reserved = new ArrayList<>();
    for (String name : List.copyOf(variables.keySet())) {
      if (!ordinary.matcher(name).matches()) {
        reserved.add(name + "=" + variables.remove(name));
      }
    }
    return reserved;
  }
}
