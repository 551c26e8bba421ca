package org.condorcod.cli;

import java.util.List;
import org.condorcod.cli.internal.io.ProcessEnvironment;
import org.condorcod.cli.internal.io.Signals;
import org.condorcod.cli.internal.startup.CryptoWarmUp;
import picocli.CommandLine;

/** The entry points of {@code condor_cod}. */
public final class Main {
  private Main() {}

  /** Runs the command, and ends the process with its status. */
  public static void main(String[] args) {
    if ("Linux".equals(System.getProperty("os.name"))) {
      // This is the JDK's default. Naming it saves a search of every jar.
      System.getProperties()
          .putIfAbsent(
              "java.nio.channels.spi.SelectorProvider", "sun.nio.ch.EPollSelectorProvider");
    }
    new CryptoWarmUp().start();
    // Picocli would search each jar for Groovy, and load converters for types that no option has.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.(sql|time).*");
    // Else on Windows the quotes inside an argument for ssh are lost.
    System.setProperty("jdk.lang.Process.allowAmbiguousCommands", "false");
    Signals signals = Signals.ofProcess();
    int status = 1;
    try {
      status =
          List.of(args).equals(List.of(PipedCalls.OPTION))
              ? new PipedCalls().serve()
              : new Dispatcher(ProcessEnvironment.ofProcess(), signals).run(List.of(args));
    } finally {
      signals.finish(status);
    }
    System.exit(status);
  }

  /** Runs the command on this process's streams, and returns its exit status. */
  public static int run(String... args) {
    return new Dispatcher(ProcessEnvironment.ofProcess(), Signals.none()).run(List.of(args));
  }

  /** Every subcommand and option, for Picocli's man page and completion generators. */
  public static CommandLine commandLine() {
    return CommandTable.help().commandLine();
  }
}
