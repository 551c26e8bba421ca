package org.condorcod.cli;

/**
 * Stands in for {@code java.util.logging.Logger} in BouncyCastle's registrar, and starts no logging
 * until there is a warning. The build puts it there: see {@code TuneJar}.
 */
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
