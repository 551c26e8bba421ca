package org.condorcod.cli;

import java.util.List;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;

/** {@code help}: the same as {@code --help}. */
final class HelpCommand implements Subcommand {
  private final Help help;

  HelpCommand(Help help) {
    this.help = help;
  }

  @Override
  public Syntax syntax() {
    return new Syntax("[COMMAND]", "Without COMMAND, lists all commands.")
        .withCommand("The subcommand to explain.")
        .example("condor_cod help request");
  }

  @Override
  public int run(Invocation call) {
    List<String> words = call.command();
    Help.Topic topic = words.isEmpty() ? null : help.topic(words.get(0));
    help.show(topic, call.shell(), call.out(), call.json());
    return 0;
  }
}
