package org.condorcod.id;

/**
 * Undoes what shells, editors and data formats do to an id or an address on its way to us. None of
 * the characters taken away here can be part of either, so a clean one passes unchanged.
 */
final class PastedText {
  /** Surrounds a value in an ad, a script, JSON or prose. */
  private static final String WRAPPING = " \t\r\n\0\u00a0\"'`;,";

  private PastedText() {}

  /** The value alone: without escapes, a label such as {@code ClaimId =}, quotes or line ends. */
  static String clean(String text) {
    return unwrap(withoutLabel(unescape(text)));
  }

  /** The text without backslash escapes, HTML entities, typographic quotes or invisible marks. */
  static String unescape(String text) {
    var plain = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int code = text.startsWith("\\u", i) ? Ascii.hex(text, i + 2, 4) : -1;
      if (code >= 0) { // JSON from Go or Gson writes <, > and & this way
        c = (char) code;
        i += 5;
      }
      boolean escapesMark =
          c == '\\' && (i + 1 == text.length() || !Character.isLetterOrDigit(text.charAt(i + 1)));
      if (c == '\u201c' || c == '\u201d') {
        plain.append('"');
      } else if (c == '\u2018' || c == '\u2019') {
        plain.append('\'');
      } else if (c == '\u2026') {
        plain.append("...");
      } else if (!escapesMark && Character.getType(c) != Character.FORMAT) {
        plain.append(c);
      }
    }
    String result = plain.toString();
    if (result.indexOf('<') >= 0 || !result.contains("&lt;")) {
      return result;
    }
    return result
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&quot;", "\"")
        .replace("&amp;", "&");
  }

  /** Drops words that end in {@code =} or {@code :} before the opening bracket. */
  private static String withoutLabel(String text) {
    int open = text.indexOf('<');
    if (open <= 0) {
      return text;
    }
    String label = unwrap(text.substring(0, open));
    boolean assigns = label.endsWith("=") || label.endsWith(":");
    return assigns && Ascii.isWord(label, "_$=:\" \t\u00a0") ? text.substring(open) : text;
  }

  private static String unwrap(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && WRAPPING.indexOf(text.charAt(from)) >= 0) {
      from++;
    }
    while (to > from && WRAPPING.indexOf(text.charAt(to - 1)) >= 0) {
      to--;
    }
    return text.substring(from, to);
  }
}
