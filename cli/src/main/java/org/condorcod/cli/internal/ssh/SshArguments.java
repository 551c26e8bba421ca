package org.condorcod.cli.internal.ssh;

import java.util.List;

/**
 * What OpenSSH is asked to do.
 *
 * @param options each with its value in the same word, as in {@code -L8888:localhost:8888}
 */
record SshArguments(List<String> options, RemoteCommand command) {
  /** A terminal joins the remote side's two streams. */
  boolean mayHaveTerminal() {
    return command.isShell()
        || options.stream()
            .anyMatch(
                option -> option.matches("-t+|(?i)-o\\s*RequestTTY[ =]+(yes|true|force)\\s*"));
  }
}
