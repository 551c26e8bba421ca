package org.condorcod.cli;

/**
 * A small stand-in for {@code java.util.logging.Logger} that starts no logging until there is a
 * warning.
 *
 * @deprecated The command no longer uses it. Use {@link System#getLogger(String)}.
 */
@Deprecated
public record LateLogger(String name) {
  /** The logger of that name. */
  public static LateLogger getLogger(String name) {
    return new LateLogger(name);
  }

  /** Logs the warning. */
  public void warning(String message) {
    System.getLogger(name).log(System.Logger.Level.WARNING, message);
  }
}
