package org.condorcod.internal.startd;

import java.util.StringTokenizer;

/**
 * The numbers in a {@code $CondorVersion: 23.9.6 …$} string. An unreadable one counts as newest.
 */
public record CondorVersion(int major, int minor, int patch) {
  public static CondorVersion parse(String text) {
    var words = new StringTokenizer(text.substring(text.indexOf(':') + 1), " .");
    int[] numbers = new int[3];
    try {
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = Integer.parseInt(words.hasMoreTokens() ? words.nextToken() : "");
      }
    } catch (NumberFormatException e) {
      return new CondorVersion(Integer.MAX_VALUE, 0, 0);
    }
    return new CondorVersion(numbers[0], numbers[1], numbers[2]);
  }

  public boolean isBefore(int otherMajor, int otherMinor, int otherPatch) {
    if (major != otherMajor) {
      return major < otherMajor;
    }
    return minor != otherMinor ? minor < otherMinor : patch < otherPatch;
  }
}
