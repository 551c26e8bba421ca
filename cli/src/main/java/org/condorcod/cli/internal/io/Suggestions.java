package org.condorcod.cli.internal.io;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a mistyped word was meant to be. */
public final class Suggestions {
  private static final int LONGEST_WORD = 200;

  private Suggestions() {}

  /**
   * The name that was probably meant: one that starts with the word, or differs by one or two
   * edits.
   */
  public static Optional<String> closest(String word, Collection<String> names) {
    String typed = bare(word);
    String best = null;
    int least = typed.length() < 5 ? 2 : 3;
    for (String name : names) {
      if (typed.length() > 1 && typed.length() < LONGEST_WORD) {
        int edits = distance(typed, bare(name));
        edits = bare(name).startsWith(typed) ? Math.min(edits, 1) : edits;
        if (edits < least) {
          best = name;
          least = edits;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  private static String bare(String name) {
    return name.replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
  }

  /** The edits between two words, where swapping neighbours counts as one. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replaced = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
