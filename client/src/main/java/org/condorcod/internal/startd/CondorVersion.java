package org.condorcod.internal.startd;

import java.util.StringTokenizer;
import org.condorcod.classad.ClassAd;

/**
 * The numbers in a {@code $CondorVersion: 23.9.6 …$} string. An unreadable one counts as newest.
 */
public record CondorVersion(int major, int minor, int patch) {
  public static CondorVersion of(ClassAd slot) {
    return parse(slot.string("CondorVersion").orElse(""));
  }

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

  /**
   * Whether this is no newer than the last release of its series that is known to lose COD jobs. A
   * long-term series may get the fix before a later series does.
   */
  public boolean predatesAnyFix() {
    return switch (major + "." + minor) {
      case "24.0", "24.12" -> patch <= 23;
      case "25.0" -> patch <= 13;
      default -> isBefore(25, 15, 0);
    };
  }

  public boolean isBefore(int otherMajor, int otherMinor, int otherPatch) {
    if (major != otherMajor) {
      return major < otherMajor;
    }
    return minor != otherMinor ? minor < otherMinor : patch < otherPatch;
  }
}
