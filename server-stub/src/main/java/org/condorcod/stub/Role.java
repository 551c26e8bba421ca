package org.condorcod.stub;

import java.util.List;
import java.util.stream.Collectors;
import org.condorcod.internal.wire.Command;

/** The daemons that the stub plays, and the commands that each of them knows. */
enum Role {
  STARTD(
      "startd_1_stub",
      Command.CA_AUTH_CMD,
      Command.DELEGATE_GSI_CRED_STARTD,
      Command.QUERY_STARTD_ADS,
      Command.DC_NOP_READ,
      Command.DC_NOP_WRITE),
  COLLECTOR("collector", Command.QUERY_STARTD_ADS, Command.DC_NOP_READ, Command.DC_NOP_WRITE),
  SHARED_PORT("self", Command.DC_NOP_READ, Command.DC_NOP_WRITE);

  /** The daemon's name behind the shared port. */
  final String sock;

  @SuppressWarnings("ImmutableEnumChecker") // It is from List.of.
  final List<Command> commands;

  Role(String sock, Command... commands) {
    this.sock = sock;
    this.commands = List.of(commands);
  }

  String validCommands() {
    return commands.stream().map(c -> Integer.toString(c.code())).collect(Collectors.joining(","));
  }
}
