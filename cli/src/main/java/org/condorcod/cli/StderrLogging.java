package org.condorcod.cli;

import java.text.MessageFormat;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.logging.Level;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.cli.internal.io.TerminalText;
import org.jspecify.annotations.Nullable;

/**
 * Sends the library's warnings and notices, the gateway's call log, and with {@code -debug} its
 * protocol steps, to stderr. As the JVM's {@link System.LoggerFinder} it replaces
 * java.util.logging, which is slow to start.
 */
public final class StderrLogging extends System.LoggerFinder {
  private record Sink(Output err, boolean debug, long startNanos) {}

  // Static, because the JVM creates the finder and gives no access to it.
  private static volatile @Nullable Sink latest;

  /** Commands that share a process each have a client, and so threads, of their own. */
  private static final ThreadLocal<Sink> OWN = new InheritableThreadLocal<>();

  /** For the service loader. */
  public StderrLogging() {}

  static void sendTo(Output err, boolean debug) {
    var sink = new Sink(err, debug, System.nanoTime());
    latest = sink;
    OWN.set(sink);
    System.setProperty("org.condorcod.debug", Boolean.toString(debug));
  }

  private static @Nullable Sink sink() {
    Sink own = OWN.get();
    return own != null ? own : latest;
  }

  @Override
  public System.Logger getLogger(String name, Module module) {
    return new Logger(name);
  }

  private record Logger(String name) implements System.Logger {
    @Override
    public String getName() {
      return name;
    }

    @Override
    public boolean isLoggable(Level level) {
      Sink to = sink();
      if (to == null) {
        return false;
      }
      return isWarning(level)
          || (name.startsWith("org.condorcod") && (to.debug() || level == Level.INFO));
    }

    @Override
    public void log(
        Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable thrown) {
      Sink to = sink();
      if (to != null && isLoggable(level)) {
        long millis = (System.nanoTime() - to.startNanos()) / 1_000_000;
        String prefix =
            isWarning(level)
                ? "WARNING: "
                : level == Level.INFO ? "" : "debug: " + millis + " ms: ";
        String text = thrown == null ? message : message + ": " + thrown;
        to.err().remark(prefix + TerminalText.withoutKeys(text));
      }
    }

    @Override
    public void log(
        Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... values) {
      boolean plain = values == null || values.length == 0;
      String message = plain ? format : new MessageFormat(format, Locale.ROOT).format(values);
      log(level, bundle, message, (Throwable) null);
    }

    private static boolean isWarning(Level level) {
      return level.getSeverity() >= Level.WARNING.getSeverity();
    }
  }
}
