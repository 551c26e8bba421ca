package org.condorcod.cli.internal.commands;

/** The subcommands of HTCondor's original {@code condor_cod}. */
public enum LegacyCommand {
  REQUEST("CA_REQUEST_CLAIM", "Requested"),
  ACTIVATE("CA_ACTIVATE_CLAIM", "Activated"),
  SUSPEND("CA_SUSPEND_CLAIM", "Suspended"),
  RESUME("CA_RESUME_CLAIM", "Resumed"),
  RENEW("CA_RENEW_LEASE_FOR_CLAIM", "Renewed"),
  DEACTIVATE("CA_DEACTIVATE_CLAIM", "Deactivated"),
  RELEASE("CA_RELEASE_CLAIM", "Released"),
  DELEGATE_PROXY("DELEGATE_GSI_CRED_STARTD", "Delegated to");

  private final String wireName;
  private final String done;

  LegacyCommand(String wireName, String done) {
    this.wireName = wireName;
    this.done = done;
  }

  /** The command's name in the original tool's result lines. */
  public String wireName() {
    return wireName;
  }

  /** The word before each id, when the command has succeeded on many claims. */
  String done() {
    return done;
  }
}
