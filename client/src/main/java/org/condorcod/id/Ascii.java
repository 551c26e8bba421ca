package org.condorcod.id;

/** Tests on the characters of ids and addresses, which are ASCII whatever the locale. */
final class Ascii {
  private Ascii() {}

  /** Whether the text is not empty, and holds only letters, digits and the given marks. */
  static boolean isWord(String text, String marks) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
      if (!letter && !isDigit(c) && marks.indexOf(c) < 0) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  /** Whether the text holds only the given characters. */
  static boolean isMadeOf(String text, String characters) {
    for (int i = 0; i < text.length(); i++) {
      if (characters.indexOf(text.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
  }

  /** The value of one to {@code maxDigits} decimal digits, or -1 for any other text. */
  static long number(String text, int maxDigits) {
    boolean valid = !text.isEmpty() && text.length() <= maxDigits && isMadeOf(text, "0123456789");
    return valid ? Long.parseLong(text) : -1;
  }

  /** The value of the hexadecimal digits at that place, or -1 if there are not so many. */
  static int hex(String text, int from, int digits) {
    int to = from + digits;
    boolean valid =
        to <= text.length() && isMadeOf(text.substring(from, to), "0123456789abcdefABCDEF");
    return valid ? Integer.parseInt(text, from, to, 16) : -1;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
