package org.condorcod.internal.config;

import java.util.Locale;

/**
 * One line taken apart: {@code name options operator value}, as in {@code A = 1} or {@code include
 * ifexist : file}. The operator is "=", ":", "@=", or "+=" with perhaps a separator inside.
 */
record Statement(String name, String options, String operator, String value) {
  private static final String SEPARATORS = ",;|&*";

  static Statement parse(String line, Macros macros) {
    int sign = operatorSign(line);
    if (sign <= 0) {
      throw macros.invalid(
          Values.quote(line)
              + " is not a statement. Write NAME = value, or begin a comment with '#'.");
    }
    int start = line.charAt(sign) == '=' ? operatorStart(line, sign) : sign;
    int nameEnd = 0;
    while (nameEnd < start && !Values.isSpace(line.charAt(nameEnd))) {
      nameEnd++;
    }
    return new Statement(
        line.substring(0, nameEnd),
        Values.trim(line.substring(nameEnd, start)),
        line.substring(start, sign + 1),
        Values.trim(line.substring(sign + 1)));
  }

  /** The word that makes this a directive, such as "include"; "" for a plain assignment. */
  String keyword() {
    String word = name.startsWith("@") ? name.substring(1) : name;
    return operator.equals(":") ? word.toLowerCase(Locale.ROOT) : "";
  }

  /** The first "=" or ":" outside a macro. */
  private static int operatorSign(String line) {
    int level = 0;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      level += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (level == 0 && (c == '=' || c == ':')) {
        return i;
      }
    }
    return -1;
  }

  private static int operatorStart(String line, int equals) {
    int at = equals - 1;
    if (line.charAt(at) == '@') {
      return at;
    }
    while (at > 0 && at > equals - 3 && SEPARATORS.indexOf(line.charAt(at)) >= 0) {
      at--;
    }
    return line.charAt(at) == '+' ? at : equals;
  }
}
