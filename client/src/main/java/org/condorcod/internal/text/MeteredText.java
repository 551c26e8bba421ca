package org.condorcod.internal.text;

import java.util.function.IntConsumer;

/**
 * Text that reports each read. This is the only way to limit a regular expression's work.
 *
 * @param spend takes the cost of each step, and throws when the limit is reached
 */
public record MeteredText(String text, IntConsumer spend) implements CharSequence {
  /** A pattern can loop without reading a character, but it then asks for the length. */
  public static final int PROBE_COST = 20;

  @Override
  public int length() {
    spend.accept(PROBE_COST);
    return text.length();
  }

  @Override
  public char charAt(int index) {
    spend.accept(1);
    return text.charAt(index);
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.subSequence(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
