package org.condorcod.internal.expr;

import org.jspecify.annotations.Nullable;

/** The binary operators, loosest first (classad/source.cpp). */
public enum Operator {
  OR("||", 1),
  AND("&&", 2),
  BIT_OR("|", 3),
  BIT_XOR("^", 4),
  BIT_AND("&", 5),
  EQUAL("==", 6),
  NOT_EQUAL("!=", 6),
  IS("=?=", 6),
  IS_NOT("=!=", 6),
  LESS("<", 7),
  LESS_OR_EQUAL("<=", 7),
  GREATER(">", 7),
  GREATER_OR_EQUAL(">=", 7),
  SHIFT_LEFT("<<", 8),
  SHIFT_RIGHT(">>", 8),
  SHIFT_RIGHT_UNSIGNED(">>>", 8),
  ADD("+", 9),
  SUBTRACT("-", 9),
  MULTIPLY("*", 10),
  DIVIDE("/", 10),
  REMAINDER("%", 10),
  OR_ELSE("?:", 11);

  private static final Operator[] ALL = values();

  final String symbol;
  final int precedence;

  Operator(String symbol, int precedence) {
    this.symbol = symbol;
    this.precedence = precedence;
  }

  /** The longest operator at that place in the text. */
  static @Nullable Operator at(String text, int offset) {
    Operator longest = null;
    for (Operator operator : ALL) {
      if (text.startsWith(operator.symbol, offset)
          && (longest == null || operator.symbol.length() > longest.symbol.length())) {
        longest = operator;
      }
    }
    return longest;
  }
}
