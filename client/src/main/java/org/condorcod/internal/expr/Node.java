package org.condorcod.internal.expr;

import java.util.List;

/** A parsed expression. No tree is much deeper than its brackets, so recursion over it is safe. */
public sealed interface Node {
  /** A number, a string, a boolean, {@code undefined} or {@code error}. */
  record Literal(Value value) implements Node {}

  /** {@code name}, or {@code .name} if it is looked up in the outermost ad. */
  record Reference(String name, boolean absolute) implements Node {}

  /** {@code ad.name}. */
  record Select(Node ad, String name) implements Node {}

  /** {@code container[index]}. */
  record Subscript(Node container, Node index) implements Node {}

  /** {@code (inner)}, kept so that an expression is printed as it was written. */
  record Group(Node inner) implements Node {}

  /** One of {@code + - ! ~} before an operand. */
  record Unary(char sign, Node operand) implements Node {}

  /** Binary operations, done from left to right. It is flat, however long it is. */
  record Chain(Node first, List<Step> steps) implements Node {}

  /** One operation of a {@link Chain}. */
  record Step(Operator operator, Node operand) {}

  /** {@code condition ? then : otherwise}. */
  record Conditional(Node condition, Node then, Node otherwise) implements Node {}

  /** {@code function(arguments)}. */
  record Call(String function, List<Node> arguments) implements Node {}

  /** A list in braces. */
  record Items(List<Node> items) implements Node {}

  /** An ad in brackets. */
  record Ad(List<Attribute> attributes) implements Node {}

  /** {@code name = value}. */
  record Attribute(String name, Node value) {}
}
