package org.condorcod.cli.internal.commands;

/** The subcommands of HTCondor's original {@code condor_cod}. */
public enum LegacyCommand {
  REQUEST("CA_REQUEST_CLAIM"),
  ACTIVATE("CA_ACTIVATE_CLAIM"),
  SUSPEND("CA_SUSPEND_CLAIM"),
  RESUME("CA_RESUME_CLAIM"),
  RENEW("CA_RENEW_LEASE_FOR_CLAIM"),
  DEACTIVATE("CA_DEACTIVATE_CLAIM"),
  RELEASE("CA_RELEASE_CLAIM"),
  DELEGATE_PROXY("DELEGATE_GSI_CRED_STARTD");

  private final String wireName;

  LegacyCommand(String wireName) {
    this.wireName = wireName;
  }

  /** The command's name in the original tool's result lines. */
  public String wireName() {
    return wireName;
  }
}
