package org.condorcod.internal.text;

import java.util.regex.Pattern;

/** Takes claim keys and token signatures out of text that is bound for a log or a message. */
public final class Secrets {
  private static final Pattern CLAIM_KEY =
      Pattern.compile("(#\\d++#\\d++#)(?:\\[[^\\s#]*\\])?[0-9A-Za-z]++");
  private static final Pattern TOKEN_SIGNATURE =
      Pattern.compile("(?<![\\w-])(eyJ[\\w-]++\\.[\\w-]++\\.)[\\w-]++");

  private Secrets() {}

  /** The text, with every claim id in its public form and every token without its signature. */
  public static String hide(String text) {
    String hidden = CLAIM_KEY.matcher(text).replaceAll("$1...");
    return TOKEN_SIGNATURE.matcher(hidden).replaceAll("$1...");
  }
}
