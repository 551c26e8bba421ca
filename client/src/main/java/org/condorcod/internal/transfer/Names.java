package org.condorcod.internal.transfer;

/** File names in messages. A name can hold anything, even a terminal's commands. */
public final class Names {
  private static final int KEPT_AT_EACH_END = 150;

  private Names() {}

  /** Whether the name's bytes could all be decoded. */
  static boolean isText(String name) {
    return name.indexOf('\uFFFD') < 0;
  }

  /** The text on one line, with a question mark for each character that controls a terminal. */
  public static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]", "?");
  }

  /** A printable name, without its middle if it is very long. */
  static String shown(String name) {
    int end = name.length() - KEPT_AT_EACH_END;
    return printable(
        end <= KEPT_AT_EACH_END
            ? name
            : name.substring(0, KEPT_AT_EACH_END) + "..." + name.substring(end));
  }
}
