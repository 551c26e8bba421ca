package org.condorcod.cli.internal.ssh;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * A command line as OpenSSH's ssh reads it: options, a host, more options, and a command.
 *
 * @param options one in each word, with its value
 */
record SshCommandLine(List<String> options, Optional<String> host, List<String> command) {
  private static final String WITH_VALUE = "BbcDEeFIiJLlmOoPpQRSWw";

  static SshCommandLine parse(List<String> args) {
    Deque<String> rest = new ArrayDeque<>(args);
    List<String> options = new ArrayList<>();
    boolean mayFollow = takeOptions(rest, options);
    Optional<String> host = Optional.ofNullable(rest.poll());
    if (mayFollow) {
      takeOptions(rest, options);
    }
    return new SshCommandLine(options, host, List.copyOf(rest));
  }

  /** Returns false after {@code --}. */
  private static boolean takeOptions(Deque<String> rest, List<String> options) {
    while (!rest.isEmpty() && rest.getFirst().matches("(?s)-.+")) {
      String word = rest.pop();
      if (word.equals("--")) {
        return false;
      }
      for (int i = 1; i < word.length(); i++) {
        if (WITH_VALUE.indexOf(word.charAt(i)) >= 0) {
          boolean valueFollows = i + 1 == word.length() && !rest.isEmpty();
          options.add("-" + word.substring(i) + (valueFollows ? rest.pop() : ""));
          break;
        }
        options.add("-" + word.charAt(i));
      }
    }
    return true;
  }

  /** The first option that has one of these letters. */
  Optional<String> any(String letters) {
    return options.stream()
        .map(option -> option.substring(0, 2))
        .filter(option -> letters.contains(option.substring(1)))
        .findFirst();
  }
}
