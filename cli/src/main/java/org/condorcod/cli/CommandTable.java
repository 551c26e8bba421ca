package org.condorcod.cli;

import java.util.List;
import java.util.Locale;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.commands.ActivateCommand;
import org.condorcod.cli.internal.commands.DeactivateCommand;
import org.condorcod.cli.internal.commands.DelegateProxyCommand;
import org.condorcod.cli.internal.commands.DoctorCommand;
import org.condorcod.cli.internal.commands.InspectCommand;
import org.condorcod.cli.internal.commands.LegacyCommand;
import org.condorcod.cli.internal.commands.ListCommand;
import org.condorcod.cli.internal.commands.ReleaseCommand;
import org.condorcod.cli.internal.commands.RenewCommand;
import org.condorcod.cli.internal.commands.RequestCommand;
import org.condorcod.cli.internal.commands.ResumeCommand;
import org.condorcod.cli.internal.commands.RunCommand;
import org.condorcod.cli.internal.commands.SuspendCommand;
import org.condorcod.cli.internal.commands.WaitCommand;
import org.condorcod.cli.internal.server.ServeCommand;
import org.condorcod.cli.internal.server.StubCommand;
import org.jspecify.annotations.Nullable;

/** The table of subcommands, in the order of the help. Only the one in use is ever loaded. */
enum CommandTable implements Help.Topic {
  RUN(null, "Claim a slot, run a command there, and release the claim."),
  REQUEST(LegacyCommand.REQUEST, "Claim a slot."),
  ACTIVATE(LegacyCommand.ACTIVATE, "Start a job on a claim."),
  SUSPEND(LegacyCommand.SUSPEND, "Stop a claim's job for now."),
  RESUME(LegacyCommand.RESUME, "Let a suspended job go on."),
  RENEW(LegacyCommand.RENEW, "Start a claim's lease anew."),
  DEACTIVATE(LegacyCommand.DEACTIVATE, "End a claim's job, and keep the claim."),
  RELEASE(LegacyCommand.RELEASE, "End any job, and give a claim back."),
  DELEGATE_PROXY(LegacyCommand.DELEGATE_PROXY, "Offer the startd an X.509 proxy for the job."),
  LIST(null, "Show the claims on a startd or in a pool."),
  WAIT(null, "Block until a claim reaches a state."),
  INSPECT(null, "Take a claim id apart, offline."),
  DOCTOR(null, "Check all that COD needs on a startd, and say what to change."),
  SERVE(null, "Offer COD over gRPC, for programs in other languages."),
  STUB(null, "Run a startd in miniature, to try and test things without HTCondor."),
  HELP(null, "Show the help of a subcommand.");

  /** Null if the original tool had no such subcommand. */
  final @Nullable LegacyCommand legacy;

  private final String summary;

  CommandTable(@Nullable LegacyCommand legacy, String summary) {
    this.legacy = legacy;
    this.summary = summary;
  }

  static Help help() {
    return new Help(List.of(values()));
  }

  @Override
  public String summary() {
    return summary;
  }

  @Override
  public Subcommand load() {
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
      case HELP -> new HelpCommand(help());
    };
  }

  /** The subcommand of this name. Fails with a usage error if there is none. */
  static CommandTable require(String word) {
    CommandTable named = named(word);
    if (named == null) {
      throw help().unknownCommand(word);
    }
    return named;
  }

  static @Nullable CommandTable named(String word) {
    for (CommandTable command : values()) {
      if (command.toString().equals(word)) {
        return command;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
