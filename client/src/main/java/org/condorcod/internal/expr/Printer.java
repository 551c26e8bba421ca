package org.condorcod.internal.expr;

import java.util.List;

/** Writes expressions in the wire's syntax, always on one line. */
public final class Printer {
  private final StringBuilder out = new StringBuilder();

  private Printer() {}

  /** The expression's text. */
  public static String print(Node node) {
    Printer printer = new Printer();
    printer.node(node);
    return printer.out.toString();
  }

  /** The text of a literal. */
  public static String print(Value value) {
    if (value instanceof Value.Text text) {
      return StringLiterals.write(text.value());
    } else if (value instanceof Value.Int integer) {
      return Long.toString(integer.value());
    } else if (value instanceof Value.Bool bool) {
      return Boolean.toString(bool.value());
    } else if (value instanceof Value.Real real) {
      String text = Double.toString(real.value());
      return Double.isFinite(real.value())
          ? text
          : "real(\"" + text.replace("Infinity", "INF") + "\")";
    } else if (value instanceof Value.Absent absent) {
      return Names.key(absent.name());
    }
    throw new IllegalArgumentException("A list or an ad is not a literal");
  }

  private void node(Node node) {
    if (node instanceof Node.Literal literal) {
      out.append(print(literal.value()));
    } else if (node instanceof Node.Reference reference) {
      out.append(reference.absolute() ? "." : "");
      name(reference.name());
    } else if (node instanceof Node.Select select) {
      node(select.ad());
      // A dot straight after a number would be read as part of it.
      boolean afterDigit = Names.isDigit(out.charAt(out.length() - 1));
      out.append(afterDigit && select.ad() instanceof Node.Literal ? " ." : ".");
      name(select.name());
    } else if (node instanceof Node.Subscript subscript) {
      node(subscript.container());
      list("[", List.of(subscript.index()), "]");
    } else if (node instanceof Node.Group group) {
      list("(", List.of(group.inner()), ")");
    } else if (node instanceof Node.Unary unary) {
      int operand = out.append(unary.sign()).length();
      node(unary.operand());
      if (unary.sign() == '-' && Names.isDigit(out.charAt(operand))) {
        out.insert(operand, ' '); // or the sign would become part of the number
      }
    } else if (node instanceof Node.Chain chain) {
      node(chain.first());
      for (Node.Step step : chain.steps()) {
        out.append(' ').append(step.operator().symbol).append(' ');
        node(step.operand());
      }
    } else if (node instanceof Node.Conditional conditional) {
      node(conditional.condition());
      list(" ? ", List.of(conditional.then()), " : ");
      node(conditional.otherwise());
    } else if (node instanceof Node.Call call) {
      list(call.function() + "(", call.arguments(), ")");
    } else if (node instanceof Node.Items items) {
      list("{", items.items(), "}");
    } else if (node instanceof Node.Ad ad) {
      String separator = "";
      out.append('[');
      for (Node.Attribute attribute : ad.attributes()) {
        out.append(separator);
        name(attribute.name());
        out.append(" = ");
        node(attribute.value());
        separator = "; ";
      }
      out.append(']');
    }
  }

  private void list(String open, List<Node> items, String close) {
    out.append(open);
    for (int i = 0; i < items.size(); i++) {
      out.append(i == 0 ? "" : ", ");
      node(items.get(i));
    }
    out.append(close);
  }

  private void name(String name) {
    out.append(Names.isIdentifier(name) ? name : "'" + name + "'");
  }
}
