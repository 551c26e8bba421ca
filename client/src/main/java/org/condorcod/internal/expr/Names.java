package org.condorcod.internal.expr;

import java.util.List;
import java.util.Locale;

/** The names of attributes. */
public final class Names {
  private static final List<String> RESERVED =
      List.of("true", "false", "undefined", "error", "is", "isnt");

  private Names() {}

  /** The form in which names are compared. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Whether it is ASCII letters, digits and underscores, with no digit first. */
  public static boolean isWord(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (!isWordPart(name.charAt(i))) {
        return false;
      }
    }
    return !name.isEmpty() && !isDigit(name.charAt(0));
  }

  /** Whether an expression can refer to it without quotes. */
  static boolean isIdentifier(String name) {
    return isWord(name) && !RESERVED.contains(key(name));
  }

  static boolean isWordPart(char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
