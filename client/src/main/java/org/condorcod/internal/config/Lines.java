package org.condorcod.internal.config;

import org.jspecify.annotations.Nullable;

/** A file's statements: trimmed, continued after a backslash, without comments and blank lines. */
final class Lines {
  private final String text;
  private final String source;
  private int position;
  private int read;
  private int start;

  Lines(String text, String source) {
    this.text = text;
    this.source = source;
  }

  /** The next statement; null at the end. */
  @Nullable String next() {
    while (position < text.length()) {
      String line = physicalLine();
      start = read;
      String statement = line.startsWith("#") ? "" : continued(line);
      if (!statement.isEmpty()) {
        return statement;
      }
    }
    return null;
  }

  /** Where the last statement began. */
  String place() {
    return source + ", line " + start;
  }

  private String continued(String first) {
    StringBuilder statement = new StringBuilder();
    String line = first;
    while (line.endsWith("\\")) {
      statement.append(line, 0, line.length() - 1);
      line = physicalLine();
      if (line.startsWith("#")) {
        // HTCondor keeps a comment's last character: the backslash, or whatever stands there.
        line = line.substring(line.length() - 1);
      }
    }
    return Values.trim(statement.append(line).toString());
  }

  private String physicalLine() {
    int end = text.indexOf('\n', position);
    int stop = end < 0 ? text.length() : end;
    String line = text.substring(position, stop);
    position = Math.min(text.length(), stop + 1);
    read++;
    return Values.trim(line);
  }
}
