package org.condorcod.cli.internal.commands;

import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.id.DaemonAddress;

/** What all the original tool's subcommands share: {@code -classad}, and the result lines. */
final class LegacyOutput {
  static final Option CLASSAD =
      Option.value("classad", "FILE", "Write the startd's reply to this file, with mode 0600.")
          .fromOriginal();

  /** The original accepts it everywhere, but uses it only in {@code delegate_proxy}. */
  static final Option PROXY = Option.value("x509proxy", "FILE", "").fromOriginal();

  private LegacyOutput() {}

  static String sent(LegacyCommand command, DaemonAddress startd) {
    return "Successfully sent " + command.wireName() + " to startd at " + startd;
  }

  static String written(Invocation call) {
    return "Result ClassAd written to " + call.text(CLASSAD).orElseThrow();
  }

  /** The ads as a file holds them: an attribute a line, and an empty line between two ads. */
  static String text(List<ClassAd> ads) {
    var text = new StringBuilder();
    for (ClassAd ad : ads) {
      text.append(text.length() == 0 ? "" : "\n");
      for (String line : ad.lines()) {
        text.append(TerminalText.printable(line)).append('\n');
      }
    }
    return text.toString();
  }
}
