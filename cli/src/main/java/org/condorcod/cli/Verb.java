package org.condorcod.cli;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The table of subcommands, in the order of the help. Only the one in use is ever loaded. */
enum Verb {
  RUN(null, "Claim a slot, run a command there, and release the claim."),
  REQUEST("CA_REQUEST_CLAIM", "Claim a slot."),
  ACTIVATE("CA_ACTIVATE_CLAIM", "Start a job on a claim."),
  SUSPEND("CA_SUSPEND_CLAIM", "Stop a claim's job for now."),
  RESUME("CA_RESUME_CLAIM", "Let a suspended job go on."),
  RENEW("CA_RENEW_LEASE_FOR_CLAIM", "Start a claim's lease anew."),
  DEACTIVATE("CA_DEACTIVATE_CLAIM", "End a claim's job, and keep the claim."),
  RELEASE("CA_RELEASE_CLAIM", "End any job, and give a claim back."),
  DELEGATE_PROXY("DELEGATE_GSI_CRED_STARTD", "Offer the startd an X.509 proxy for the job."),
  LIST(null, "Show the claims on a startd or in a pool."),
  WAIT(null, "Block until a claim reaches a state."),
  INSPECT(null, "Take a claim id apart, offline."),
  DOCTOR(null, "Check all that COD needs on a startd, and say what to change."),
  SERVE(null, "Offer COD over gRPC, for programs in other languages."),
  STUB(null, "Run a startd in miniature, to try and test things without HTCondor."),
  HELP(null, "Show the help of a subcommand.");

  /** What the original's result lines call the command; null if it had no such subcommand. */
  final @Nullable String wireName;

  final String summary;

  Verb(@Nullable String wireName, String summary) {
    this.wireName = wireName;
    this.summary = summary;
  }

  Subcommand load() {
    return switch (this) {
      case RUN -> new RunCommand();
      case REQUEST -> new RequestCommand();
      case ACTIVATE -> new ActivateCommand();
      case SUSPEND -> new SuspendCommand();
      case RESUME -> new ResumeCommand();
      case RENEW -> new RenewCommand();
      case DEACTIVATE -> new DeactivateCommand();
      case RELEASE -> new ReleaseCommand();
      case DELEGATE_PROXY -> new DelegateProxyCommand();
      case LIST -> new ListCommand();
      case WAIT -> new WaitCommand();
      case INSPECT -> new InspectCommand();
      case DOCTOR -> new DoctorCommand();
      case SERVE -> new ServeCommand();
      case STUB -> new StubCommand();
      case HELP -> new HelpCommand();
    };
  }

  static @Nullable Verb named(String word) {
    for (Verb verb : values()) {
      if (verb.toString().equals(word)) {
        return verb;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
