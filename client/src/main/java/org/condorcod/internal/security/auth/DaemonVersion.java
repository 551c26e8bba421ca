package org.condorcod.internal.security.auth;

/** The release of a daemon. An unknown one is 0.0. */
public record DaemonVersion(int major, int minor) {
  /** Reads text such as {@code $CondorVersion: 23.9.6 2024-08-08 $}. */
  public static DaemonVersion parse(String text) {
    int start = text.indexOf(' ') + 1;
    return new DaemonVersion(number(text, start), number(text, text.indexOf('.', start) + 1));
  }

  /** Whether this is that release or a later one. */
  public boolean isAtLeast(int otherMajor, int otherMinor) {
    return major > otherMajor || (major == otherMajor && minor >= otherMinor);
  }

  private static int number(String text, int start) {
    int value = 0;
    for (int i = start; i < text.length() && Character.isDigit(text.charAt(i)); i++) {
      value = 10 * value + Character.digit(text.charAt(i), 10);
    }
    return value;
  }
}
