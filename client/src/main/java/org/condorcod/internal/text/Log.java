package org.condorcod.internal.text;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link System.Logger} that hides keys and tokens. The logger is looked up at first use, so a
 * static field costs nothing, and a program with its own {@link System.LoggerFinder} never starts
 * java.util.logging.
 */
public final class Log {
  /** If "false", only warnings are logged. That avoids the JDK's slow search for loggers. */
  private static final String DEBUG_PROPERTY = "org.condorcod.debug";

  private final String name;
  private volatile @Nullable Logger logger;

  private Log(String name) {
    this.name = name;
  }

  /** The log named after that class. */
  public static Log of(Class<?> owner) {
    return new Log(owner.getName());
  }

  /** Whether {@link #debug} goes anywhere. */
  public boolean isDebugOn() {
    return !"false".equals(System.getProperty(DEBUG_PROPERTY)) && logger().isLoggable(Level.DEBUG);
  }

  /** Logs a protocol step. The message is built only if it will be seen. */
  public void debug(Supplier<String> message) {
    if (isDebugOn()) {
      logger().log(Level.DEBUG, Secrets.hide(message.get()));
    }
  }

  /** Logs something that the user should fix, although the call continues. */
  public void warn(String message) {
    logger().log(Level.WARNING, Secrets.hide(message));
  }

  private Logger logger() {
    Logger known = logger;
    if (known == null) {
      known = System.getLogger(name);
      logger = known;
    }
    return known;
  }
}
