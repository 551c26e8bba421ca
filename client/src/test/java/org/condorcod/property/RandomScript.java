package org.condorcod.property;

import java.util.ArrayList;
import java.util.List;

/** Makes up a shell script whose output and status do not depend on how fast anything goes. */
final class RandomScript {
  private static final int MIB = 1 << 20;

  private final Dice dice;
  private final boolean hasInput;
  private final List<String> lines = new ArrayList<>();
  private boolean inputIsOpen = true;

  RandomScript(Dice dice, boolean hasInput) {
    this.dice = dice;
    this.hasInput = hasInput;
  }

  /** Some steps, and an end. */
  String text() {
    for (int i = 3 + dice.below(8); i > 0; i--) {
      lines.add(step());
    }
    lines.add(end());
    return String.join("\n", lines);
  }

  private String step() {
    return switch (dice.below(12)) {
      case 0, 1, 2, 3 -> write() + dice.pick("", "", " >&2", " >/dev/stdout", " >>/dev/stderr");
      case 4 -> "printf before; sleep " + dice.pick("0.01", "0.2", "1.2") + "; echo after";
      case 5, 6 -> inputIsOpen ? read() : write();
      case 7 -> child();
      case 8 -> caughtSignal();
      case 9 -> signalFromTheClient();
      case 10 -> "tool process; id -un; echo \"$USER $LOGNAME $HOME\"";
      default -> SiteProfile.PRINT_VARIABLES;
    };
  }

  /**
   * Sizes lie around those of a pipe, of one read by the client, and of the files that take turns.
   */
  private String write() {
    int size =
        dice.oneIn(8)
            ? dice.pick(MIB, 4 * MIB, 8 * MIB, 8 * MIB, 17 * MIB) + dice.pick(-1, 0, 1, 70_000)
            : dice.pick(0, 1, 100, 4096, 16_384, 65_536, 65_537, dice.below(300_000));
    int chunk = Math.max(size / 4000, dice.pick(1, 100, 4096, 16_385, 65_536, 32 * MIB));
    return "tool write " + dice.below(1000) + " " + size + " " + chunk;
  }

  private String read() {
    String all = "tool read 99999999";
    String step =
        dice.pick(
            all,
            all + " </dev/stdin",
            "sleep 1.2; cat /dev/stdin | " + all,
            "cat",
            "cat >&2",
            "tool read " + dice.pick(1, 1000, 100_000),
            "exec <&-",
            hasInput ? "test -p /dev/stdin; echo \"a pipe: $?\"" : all);
    inputIsOpen = !step.equals("exec <&-");
    return step;
  }

  private String child() {
    return dice.pick(
        write() + " & " + write() + " >&2 & wait",
        "(sleep 0.1; exit 3) & wait $!; echo \"child: $?\"",
        "yes | head -n 1",
        "(while echo more; do :; done) | head -n 2",
        "(sleep 20 </dev/null >/dev/null 2>&1 &)",
        "(setsid sleep 20 </dev/null >/dev/null 2>&1 &)");
  }

  private String caughtSignal() {
    String signal = dice.pick("HUP", "INT", "QUIT", "USR1", "USR2", "TERM", "PIPE", "WINCH");
    return "trap 'echo caught %1$s' %1$s; kill -s %1$s %2$s; sleep 0.1; trap - %1$s"
        .formatted(signal, dice.pick("$$", "0"));
  }

  private String signalFromTheClient() {
    String signal = dice.pick("HUP", "INT", "QUIT", "USR1", "USR2", "TERM");
    return ("got=; trap 'got=yes; echo got %1$s' %1$s; %2$s;"
            + " until [ \"$got\" ]; do sleep 0.1 || echo a child got it; done; trap - %1$s")
        .formatted(signal, Output.askFor(signal));
  }

  private String end() {
    String exit = "exit " + dice.pick(0, 0, 0, 1, 2, 7, 125, 126, 127, 128, 137, 143, 255);
    String signal = dice.pick("HUP", "INT", "QUIT", "KILL", "USR1", "USR2", "TERM");
    return switch (dice.below(10)) {
      case 0 -> "kill -s " + dice.pick(signal, "PIPE", "SEGV", "ALRM") + " $$";
      case 1 -> "kill -s " + signal + " 0";
      // Busybox's shell ignores QUIT, and would never end.
      case 2 ->
          Output.askFor(signal.replace("QUIT", "HUP"))
              + "; while :; do sleep 0.1 >/dev/null 2>&1; done";
      case 3 -> "exec >&- 2>&-; sleep 1.2; " + exit;
      case 4 -> "exec >&-; " + write() + " >&2; " + exit;
      case 5 -> "exec 2>&-; " + write() + "; " + exit;
      case 6 -> "(while kill -0 $$ 2>/dev/null; do sleep 0.05; done; echo late) & " + exit;
      case 7 -> "exec " + write();
      default -> exit;
    };
  }
}
