package org.condorcod.stub;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.condorcod.internal.wire.Command;

/** The kinds of daemon that the stub plays, and the commands that each of them knows. */
enum Role {
  STARTD(
      Command.CA_AUTH_CMD,
      Command.DELEGATE_GSI_CRED_STARTD,
      Command.QUERY_STARTD_ADS,
      Command.DC_CONFIG_VAL),
  STARTER(Command.STARTER_PEEK, Command.START_SSHD, Command.DC_CONFIG_VAL),
  COLLECTOR(Command.QUERY_STARTD_ADS),
  SHARED_PORT;

  @SuppressWarnings("ImmutableEnumChecker") // It is from Stream.toList.
  final List<Command> commands;

  Role(Command... own) {
    commands =
        Stream.concat(Stream.of(own), Stream.of(Command.DC_NOP_READ, Command.DC_NOP_WRITE))
            .toList();
  }

  String validCommands() {
    return commands.stream().map(c -> Integer.toString(c.code())).collect(Collectors.joining(","));
  }
}
