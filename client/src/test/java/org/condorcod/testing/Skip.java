package org.condorcod.testing;

import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Skips tests by name and with the reason, where Maven would only count them. CI skips none. */
public final class Skip {
  private Skip() {}

  /** Skips the running test unless the condition holds. */
  public static void unless(boolean condition, String why) {
    if (!condition) {
      announce(runningTest(), why);
      Assumptions.abort(why);
    }
  }

  static void announce(String test, String why) {
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError(why);
    }
    System.err.println("Skipped " + test + ". " + why + ".");
  }

  private static String runningTest() {
    return Stream.of(new Throwable().getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("org.condorcod."))
        .reduce((inner, outer) -> outer)
        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
        .orElseThrow();
  }
}
