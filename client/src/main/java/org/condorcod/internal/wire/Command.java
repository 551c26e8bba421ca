package org.condorcod.internal.wire;

import java.util.Optional;

/** The commands that we send, as condor_commands.h numbers and names them. */
public enum Command {
  QUERY_STARTD_ADS(5, Access.READ),
  QUERY_STARTD_PVT_ADS(10, Access.NEGOTIATOR),
  CCB_REQUEST(68, Access.READ),
  CCB_REVERSE_CONNECT(69, Access.ALLOW),
  SHARED_PORT_CONNECT(75, Access.ALLOW),
  CONTINUE_CLAIM(401, Access.DAEMON),
  SUSPEND_CLAIM(402, Access.DAEMON),
  DEACTIVATE_CLAIM(403, Access.DAEMON),
  DEACTIVATE_CLAIM_FORCIBLY(404, Access.DAEMON),
  RELEASE_CLAIM(443, Access.DAEMON),
  DELEGATE_GSI_CRED_STARTD(501, Access.DAEMON),
  CA_AUTH_CMD(1000, Access.WRITE),
  START_SSHD(1502, Access.READ),
  STARTER_PEEK(1503, Access.READ),
  DC_CONFIG_VAL(60007, Access.READ),
  DC_AUTHENTICATE(60010, Access.ALLOW),
  DC_NOP_READ(60020, Access.READ),
  DC_NOP_WRITE(60021, Access.WRITE),
  DC_SEC_QUERY(60040, Access.ALLOW);

  /** The levels of authorization, named as in the {@code ALLOW_} settings. */
  public enum Access {
    /** Anyone may send the command. */
    ALLOW,
    READ,
    WRITE,
    NEGOTIATOR,
    DAEMON
  }

  private final int code;
  private final Access access;

  Command(int code, Access access) {
    this.code = code;
    this.access = access;
  }

  /** The command with that number, if it is one of ours. */
  public static Optional<Command> of(long code) {
    for (Command command : values()) {
      if (command.code == code) {
        return Optional.of(command);
      }
    }
    return Optional.empty();
  }

  /** The number on the wire. */
  public int code() {
    return code;
  }

  /** The level that a daemon demands for this command. */
  public Access access() {
    return access;
  }

  /** Whether a job's starter serves this command. It does so only for the job's owner. */
  public boolean isForStarter() {
    return this == STARTER_PEEK || this == START_SSHD;
  }
}
