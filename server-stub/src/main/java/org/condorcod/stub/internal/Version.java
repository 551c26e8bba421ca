package org.condorcod.stub.internal;

import java.util.Arrays;

/** The version of HTCondor that a stub plays. Each method names one thing that depends on it. */
public record Version(int major, int minor, int patch) {
  /** Reads three numbers with dots between them. */
  public static Version parse(String text) {
    int[] numbers = Arrays.stream(text.split("\\.", -1)).mapToInt(Integer::parseInt).toArray();
    return new Version(numbers[0], numbers[1], numbers[2]);
  }

  /** The value of the attribute CondorVersion. */
  public String banner() {
    return "$CondorVersion: " + this + (isBefore9() ? " Jan 01 2020 $" : " 2024-01-01 $");
  }

  /** Whether it behaves as 8.8. */
  public boolean isBefore9() {
    return major < 9;
  }

  /** Whether it behaves as 25 where that differs from 23. */
  public boolean is25OrLater() {
    return major >= 25;
  }

  /** Whether a job's account comes from the attribute User, and not from Owner. */
  public boolean takesAccountFromUser() {
    return isAtLeast(24, 8);
  }

  /** Whether a peek's reply gives 0 as the offset of stdout, whatever was asked for. */
  public boolean reportsStdoutOffsetAsZero() {
    return isAtLeast(23, 10);
  }

  /** The default of STARTER_NESTED_SCRATCH. */
  public boolean nestsScratch() {
    return isAtLeast(25, 4);
  }

  /** Whether {@code substr} kills the daemon when its offset lies before the string's start. */
  public boolean crashesInSubstr() {
    return (major == 9 && minor == 0) ? patch <= 7 : !isAtLeast(9, 4);
  }

  private boolean isAtLeast(int otherMajor, int otherMinor) {
    return major > otherMajor || (major == otherMajor && minor >= otherMinor);
  }

  @Override
  public String toString() {
    return major + "." + minor + "." + patch;
  }
}
