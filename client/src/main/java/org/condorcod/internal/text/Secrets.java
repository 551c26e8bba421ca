package org.condorcod.internal.text;

import java.util.regex.Pattern;

/**
 * Takes claim keys and token signatures out of text that is written to a log or a message. No
 * repetition in these patterns can run over the character that starts a match, so time is linear.
 */
public final class Secrets {
  // Backslashes come from an id that was quoted for an ad, JSON or a shell. The session info runs
  // to its last bracket, but not into the text that follows the key. A short number inside an
  // address is no key: a CCB tunnel gives CCBID=broker#1#2#3.
  private static final Pattern CLAIM_KEY =
      Pattern.compile(
          "(#\\d++\\\\*+#\\d++\\\\*+#)(?!\\d{1,10}+[>&#%])"
              + "(?:\\\\*+\\[(?:[^#\\s]*\\](?=\\w)|[^#\\]]*+\\]\\s?+))?+"
              + "\\w[\\w+/=-]*+");
  private static final Pattern TOKEN_SIGNATURE =
      Pattern.compile("((?<![\\w-])eyJ[\\w-]++\\.[\\w-]++\\.|\\.eyJ[\\w-]++\\.)[\\w-]++");

  private Secrets() {}

  /** The text, with every claim id in its public form and every token without its signature. */
  public static String hide(String text) {
    String hidden = CLAIM_KEY.matcher(text).replaceAll("$1...");
    return TOKEN_SIGNATURE.matcher(hidden).replaceAll("$1...");
  }
}
