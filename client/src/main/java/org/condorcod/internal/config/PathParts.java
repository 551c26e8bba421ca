package org.condorcod.internal.config;

import java.io.File;
import java.util.Locale;

/** The {@code $F…(NAME)} macros, whose letters pick parts of a path. */
final class PathParts {
  private PathParts() {}

  static boolean isFunction(String function) {
    return function.startsWith("F")
        && function.toLowerCase(Locale.ROOT).chars().allMatch(c -> "fpdnxbqawu".indexOf(c) >= 0);
  }

  /**
   * The parts that the letters name: p all folders, d the last folder (dd two), n the name and x
   * its extension. Also f makes it absolute, b drops a last slash or first dot, q quotes (qa with
   * single quotes), and w and u convert the slashes.
   */
  static String select(String letters, String value) {
    String flags = letters.toLowerCase(Locale.ROOT);
    boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
    String path = quoted ? value.substring(1, value.length() - 1) : value;
    if (flags.contains("f")) {
      path = new File(path).getAbsolutePath();
    }
    if (flags.contains("w") || flags.contains("u")) {
      path = flags.contains("w") ? path.replace('/', '\\') : path.replace('\\', '/');
    }
    boolean whole = flags.chars().noneMatch(c -> "pdnx".indexOf(c) >= 0);
    String quote = !flags.contains("q") ? "" : flags.contains("a") ? "'" : "\"";
    return quote + (whole ? path : parts(flags, path)) + quote;
  }

  private static String parts(String flags, String path) {
    int name = afterSeparator(path, path.length() - 1);
    int dot = path.lastIndexOf('.') > name ? path.lastIndexOf('.') : path.length();
    int start = flags.contains("p") ? 0 : name;
    for (long folders = flags.chars().filter(c -> c == 'd').count(); folders > 0; folders--) {
      start = afterSeparator(path, start - 2);
    }
    String folder = path.substring(start, name);
    String file =
        (flags.contains("n") ? path.substring(name, dot) : "")
            + (flags.contains("x") ? path.substring(dot) : "");
    if (flags.contains("b") && !flags.contains("n") && folder.isEmpty() != file.isEmpty()) {
      return file.isEmpty() ? folder.substring(0, folder.length() - 1) : file.substring(1);
    }
    return folder + file;
  }

  private static int afterSeparator(String path, int from) {
    return Math.max(path.lastIndexOf('/', from), path.lastIndexOf(File.separatorChar, from)) + 1;
  }
}
