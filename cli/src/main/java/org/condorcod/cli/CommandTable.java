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
import org.condorcod.cli.internal.commands.SlotsCommand;
import org.condorcod.cli.internal.commands.SuspendCommand;
import org.condorcod.cli.internal.commands.WaitCommand;
import org.condorcod.cli.internal.run.AttachCommand;
import org.condorcod.cli.internal.run.RunCommand;
import org.condorcod.cli.internal.server.ServeCommand;
import org.condorcod.cli.internal.server.StubCommand;
import org.condorcod.cli.internal.ssh.SshCommand;
import org.jspecify.annotations.Nullable;

/** The table of subcommands, in the order of the help. Only the one in use is loaded. */
enum CommandTable implements Help.Topic {
  RUN(null, "Claim a slot, run a command there, and release the claim."),
  ATTACH(null, "Follow a detached job, and fetch its results."),
  SSH(null, "Claim a slot and open a shell there, or join a running job."),
  REQUEST(LegacyCommand.REQUEST, "Claim a slot."),
  ACTIVATE(LegacyCommand.ACTIVATE, "Start a job on a claim."),
  SUSPEND(LegacyCommand.SUSPEND, "Pause a claim's job."),
  RESUME(LegacyCommand.RESUME, "Continue a suspended job."),
  RENEW(LegacyCommand.RENEW, "Renew a claim's lease."),
  DEACTIVATE(LegacyCommand.DEACTIVATE, "End a claim's job, and keep the claim."),
  RELEASE(LegacyCommand.RELEASE, "End the job, if any, and release the claim."),
  DELEGATE_PROXY(LegacyCommand.DELEGATE_PROXY, "Offer the startd an X.509 proxy for the job."),
  SLOTS(null, "Show the slots in the order of choice, and what a job on each would cost."),
  LIST(null, "Show the claims on a startd or in a pool."),
  WAIT(null, "Wait until a claim reaches a state."),
  INSPECT(null, "Show the parts of a claim id. Needs no network."),
  DOCTOR(null, "Check that COD works on a startd, and say what to fix."),
  HELP(null, "Show the help of a subcommand."),
  SERVE(null, "Serve COD over gRPC, for programs in other languages."),
  STUB(null, "Run a simulated startd, for tests without HTCondor.");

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
  public String group() {
    return switch (this) {
      case RUN, ATTACH, SSH -> "Running jobs";
      case SERVE, STUB -> "Servers";
      default -> legacy != null ? "The original condor_cod's commands" : "Looking";
    };
  }

  @Override
  public Subcommand load() {
    return switch (this) {
      case RUN -> new RunCommand();
      case ATTACH -> new AttachCommand();
      case SSH -> new SshCommand();
      case REQUEST -> new RequestCommand();
      case ACTIVATE -> new ActivateCommand();
      case SUSPEND -> new SuspendCommand();
      case RESUME -> new ResumeCommand();
      case RENEW -> new RenewCommand();
      case DEACTIVATE -> new DeactivateCommand();
      case RELEASE -> new ReleaseCommand();
      case DELEGATE_PROXY -> new DelegateProxyCommand();
      case SLOTS -> new SlotsCommand();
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
