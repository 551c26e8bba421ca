package org.condorcod.internal.job;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/**
 * The quoting of a job's {@code Arguments} and {@code Environment}: white space separates words,
 * single quotes keep it, and inside them {@code ''} is one quote (condor_utils/condor_arglist.cpp).
 */
public final class ArgumentQuoting {
  private ArgumentQuoting() {}

  /** One string that {@link #split} splits into exactly these words. */
  public static String join(List<String> words) {
    List<String> quoted = new ArrayList<>();
    for (String word : words) {
      quoted.add(needsQuotes(word) ? "'" + word.replace("'", "''") + "'" : word);
    }
    return String.join(" ", quoted);
  }

  /** The words in the attribute's text. Fails with INVALID_AD if a quote is not closed. */
  public static List<String> split(String text, String attribute) {
    List<String> words = new ArrayList<>();
    for (int i = 0; i < text.length(); i++) {
      if (isSpace(text.charAt(i))) {
        continue;
      }
      StringBuilder word = new StringBuilder();
      boolean quoted = false;
      for (; i < text.length() && (quoted || !isSpace(text.charAt(i))); i++) {
        if (quoted && text.startsWith("''", i)) {
          word.append(text.charAt(i++));
        } else if (text.charAt(i) == '\'') {
          quoted = !quoted;
        } else {
          word.append(text.charAt(i));
        }
      }
      if (quoted) {
        throw new CodException(
            Reason.INVALID_AD,
            "The job's "
                + attribute
                + " has a single quote that is not closed. To pass one as text, put the word in"
                + " single quotes and double it: 'it''s'.");
      }
      words.add(word.toString());
    }
    return words;
  }

  private static boolean needsQuotes(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (word.charAt(i) == '\'' || isSpace(word.charAt(i))) {
        return true;
      }
    }
    return word.isEmpty();
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
  }
}
