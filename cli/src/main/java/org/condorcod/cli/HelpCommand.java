package org.condorcod.cli;

import java.util.List;

/** {@code help}: what people type before they know of {@code --help}. */
final class HelpCommand implements Subcommand {
  @Override
  public Syntax syntax() {
    return new Syntax("[COMMAND]", "With no COMMAND, it lists them all.")
        .withCommand("The subcommand to explain.")
        .example("condor_cod help request");
  }

  @Override
  public int run(Call call) {
    List<String> words = call.command();
    Verb topic = words.isEmpty() ? null : Cli.verb(words.get(0));
    Help.show(topic, call.shell(), call.out(), call.json());
    return 0;
  }
}
