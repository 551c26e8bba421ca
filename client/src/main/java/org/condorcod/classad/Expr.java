package org.condorcod.classad;

import org.condorcod.internal.expr.ChainBalancer;
import org.condorcod.internal.expr.DaemonLoadCheck;
import org.condorcod.internal.expr.Literals;
import org.condorcod.internal.expr.Node;
import org.condorcod.internal.expr.Parser;
import org.condorcod.internal.expr.Printer;
import org.condorcod.internal.expr.StringLiterals;
import org.condorcod.internal.expr.Value;
import org.jspecify.annotations.Nullable;

/**
 * A ClassAd expression, such as {@code TARGET.Memory >= 512}. It is immutable and well formed. Two
 * are equal if they differ in no more than spacing and comments.
 */
public final class Expr {
  private final String text;
  private final Form form;

  private enum Form {
    CONSTANT,
    CLAUSES,
    OTHER
  }

  private Expr(String text, Form form) {
    this.text = text;
    this.form = form;
  }

  /**
   * Parses an expression as HTCondor's tools and job ads spell it: in a string, a backslash is
   * literal unless it comes before a quote.
   *
   * @throws org.condorcod.error.CodException INVALID_AD; or LIMIT_EXCEEDED if it is too large, or
   *     so deep that it could crash a daemon
   */
  public static Expr parse(String text) {
    Node node = Parser.expression(text);
    DaemonLoadCheck.check(ChainBalancer.balance(node));
    return of(node);
  }

  /**
   * A string. It arrives unchanged, whatever characters it holds.
   *
   * @throws org.condorcod.error.CodException INVALID_AD, for a NUL or half of a surrogate pair
   */
  public static Expr of(String value) {
    return new Expr(StringLiterals.write(value), Form.CONSTANT);
  }

  /** An integer. */
  public static Expr of(long value) {
    return new Expr(Long.toString(value), Form.CONSTANT);
  }

  /** A real number. */
  public static Expr of(double value) {
    return new Expr(Printer.print(new Value.Real(value)), Form.CONSTANT);
  }

  /** True or false. */
  public static Expr of(boolean value) {
    return new Expr(Boolean.toString(value), Form.CONSTANT);
  }

  static Expr of(Node node) {
    return new Expr(Printer.print(node), node instanceof Node.Literal ? Form.CONSTANT : Form.OTHER);
  }

  /** {@code (this) && (other)}. Repeated calls add clauses, and do not nest. */
  public Expr and(Expr other) {
    return new Expr(
        (form == Form.CLAUSES ? text : "(" + text + ")") + " && (" + other.text + ")",
        Form.CLAUSES);
  }

  /** Whether it is known to be a constant, which needs no check however long it is. */
  boolean isConstant() {
    return form == Form.CONSTANT;
  }

  /** The text as an attribute's whole value. Only there can a string end in a backslash. */
  String asWholeValue() {
    return text.startsWith("eval(") && Literals.valueOf(text) instanceof Value.Text string
        ? StringLiterals.writeLast(string.value())
        : text;
  }

  /**
   * The expression on one line, as {@link #parse} reads it. It is safe to place in parentheses
   * inside a larger one. A string that holds a line break or ends in a backslash, which this syntax
   * cannot spell, appears as a call of {@code eval}. Nothing is hidden, not even a key.
   */
  @Override
  public String toString() {
    return text;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Expr expr && text.equals(expr.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }
}
