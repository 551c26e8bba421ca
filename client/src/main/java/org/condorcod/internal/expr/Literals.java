package org.condorcod.internal.expr;

import org.condorcod.error.CodException;

/** Reads constants without an evaluator. */
public final class Literals {
  private Literals() {}

  /** The constant that the text stands for, or UNDEFINED if it is anything else. */
  public static Value valueOf(String text) {
    int last = text.length() - 1;
    if (last > 0 && text.charAt(0) == '"' && text.indexOf('"', 1) == last) {
      return new Value.Text(text.substring(1, last));
    }
    try {
      return valueOf(Parser.expression(text));
    } catch (CodException notAnExpression) {
      return Value.Absent.UNDEFINED;
    }
  }

  /** The constant that the expression is, or UNDEFINED if it is anything else. */
  public static Value valueOf(Node node) {
    if (node instanceof Node.Literal literal) {
      return literal.value();
    } else if (node instanceof Node.Group group) {
      return valueOf(group.inner());
    } else if (node instanceof Node.Call call
        && call.function().equals("eval")
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof Node.Literal argument
        && argument.value() instanceof Value.Text spelling) {
      return escapedString(spelling.value());
    }
    return Value.Absent.UNDEFINED;
  }

  /** Undoes {@link StringLiterals#write}. */
  private static Value escapedString(String spelling) {
    try {
      return Parser.expression(new Source(spelling, "eval", 0, true)) instanceof Node.Literal inner
          ? inner.value()
          : Value.Absent.UNDEFINED;
    } catch (CodException notAnExpression) {
      return Value.Absent.UNDEFINED;
    }
  }
}
