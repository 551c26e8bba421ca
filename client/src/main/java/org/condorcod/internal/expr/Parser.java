package org.condorcod.internal.expr;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;

/** Parses expressions and ads. Fails with INVALID_AD, or LIMIT_EXCEEDED. */
public final class Parser {
  private final Lexer lexer;
  private int depth;
  private int operands;

  private Parser(Source source) {
    lexer = new Lexer(source);
    if (source.text().length() > Limits.AD_BYTES) {
      throw lexer.overLimit(Limits.AD_BYTES, "characters");
    }
  }

  /** One expression, in the wire's syntax. */
  public static Node expression(String text) {
    return expression(Source.expression(text));
  }

  static Node expression(Source source) {
    Parser parser = new Parser(source);
    Node node = parser.conditional();
    parser.end("an operator");
    return node;
  }

  /** Receives each attribute of an ad as it is parsed, so that only one tree is held at a time. */
  public interface Sink {
    /** Takes one attribute. Its name is a word. */
    void accept(String name, Node value);
  }

  /** An ad in either syntax. Messages call it {@code name}. */
  public static void ad(String text, String name, Sink sink) {
    String lines = TextFile.normalize(text);
    Parser whole = new Parser(new Source(lines, name, 1, true));
    if (whole.lexer.accept('[')) {
      while (whole.atAttribute()) {
        whole.topAttribute(sink);
        whole.endAttribute();
      }
      whole.lexer.accept(';');
      whole.end("nothing after the ad's closing bracket");
      return;
    }
    for (int start = 0, number = 1; start < lines.length(); number++) {
      int end = lines.indexOf('\n', start);
      end = end < 0 ? lines.length() : end;
      int last = end;
      while (last > start && Lexer.isSpace(lines.charAt(last - 1))) {
        last--;
      }
      new Parser(new Source(lines.substring(start, last), name, number, false)).line(sink);
      start = end + 1;
    }
  }

  private void line(Sink sink) {
    if (!lexer.atEnd()) {
      topAttribute(sink);
      lexer.accept(';');
      end("the end of the line");
    }
  }

  private void topAttribute(Sink sink) {
    if (!lexer.atName()) {
      throw lexer.atEnd()
          ? lexer.unexpected("']'")
          : lexer.invalid("this is not of the form Name = value. Mend it, or begin it with #.");
    }
    String name = lexer.name();
    if (!Names.isWord(name)) {
      throw lexer.invalid("an attribute's name must be letters, digits and _. Rename it.");
    }
    if (!lexer.accept('=')) {
      throw lexer.invalid("this is not of the form Name = value. Mend it, or begin it with #.");
    }
    operands = 0;
    sink.accept(name, conditional());
  }

  /** Whether another attribute follows in brackets. If none does, the bracket is read. */
  private boolean atAttribute() {
    while (lexer.peek() == ';') {
      lexer.expect(';');
    }
    return !lexer.accept(']');
  }

  private void endAttribute() {
    if (lexer.peek() != ';' && lexer.peek() != ']') {
      throw lexer.atName()
          ? lexer.invalid("';' is missing before this. In brackets, one ends each attribute.")
          : lexer.unexpected("';' or ']'");
    }
  }

  private void end(String wanted) {
    if (!lexer.atEnd()) {
      throw lexer.unexpected(wanted);
    }
  }

  private Node conditional() {
    descend();
    Node node = chain(0);
    if (lexer.accept('?')) {
      Node then = conditional();
      lexer.expect(':');
      node = new Node.Conditional(node, then, conditional());
    }
    depth--;
    return node;
  }

  /** An operand, and the operations on it that bind more tightly than {@code floor}. */
  private Node chain(int floor) {
    Node first = unary();
    List<Node.Step> steps = new ArrayList<>(0);
    for (Operator next = lexer.peekOperator();
        next != null && next.precedence > floor;
        next = lexer.peekOperator()) {
      lexer.skip(next);
      steps.add(new Node.Step(next, chain(next.precedence)));
    }
    return steps.isEmpty() ? first : new Node.Chain(first, steps);
  }

  private Node unary() {
    char sign = lexer.peek();
    if (lexer.atNumber() || "+-!~".indexOf(sign) < 0) {
      return orElse();
    }
    lexer.expect(sign);
    countOperand();
    descend();
    Node node = new Node.Unary(sign, unary());
    depth--;
    return node;
  }

  /** {@code ?:} binds more tightly than a sign does, as in HTCondor 25. In 23 it binds loosely. */
  private Node orElse() {
    Node first = postfix();
    List<Node.Step> steps = new ArrayList<>(0);
    while (lexer.peek() == '?' && lexer.peekOperator() == Operator.OR_ELSE) {
      lexer.skip(Operator.OR_ELSE);
      steps.add(new Node.Step(Operator.OR_ELSE, postfix()));
    }
    return steps.isEmpty() ? first : new Node.Chain(first, steps);
  }

  private Node postfix() {
    int outer = depth;
    Node node = primary();
    while (lexer.peek() == '.' || lexer.peek() == '[') {
      countOperand();
      descend();
      if (lexer.accept('.')) {
        node = new Node.Select(node, lexer.name());
      } else {
        lexer.expect('[');
        node = new Node.Subscript(node, conditional());
        lexer.expect(']');
      }
    }
    depth = outer;
    return node;
  }

  private Node primary() {
    countOperand();
    if (lexer.atNumber()) {
      return new Node.Literal(lexer.number());
    } else if (lexer.peek() == '"') {
      return new Node.Literal(new Value.Text(lexer.string()));
    } else if (lexer.peek() == '\'') {
      return new Node.Reference(lexer.name(), false);
    } else if (lexer.atName() && lexer.peekOperator() == null) {
      return word(lexer.name());
    } else if (lexer.accept('.')) {
      return new Node.Reference(lexer.name(), true);
    } else if (lexer.accept('(')) {
      Node inner = conditional();
      lexer.expect(')');
      return new Node.Group(inner);
    } else if (lexer.accept('{')) {
      return new Node.Items(listUpTo('}'));
    } else if (lexer.accept('[')) {
      return nestedAd();
    }
    throw lexer.unexpected("a value");
  }

  private Node word(String word) {
    return switch (Names.key(word)) {
      case "true" -> new Node.Literal(new Value.Bool(true));
      case "false" -> new Node.Literal(new Value.Bool(false));
      case "undefined" -> new Node.Literal(Value.Absent.UNDEFINED);
      case "error" -> new Node.Literal(Value.Absent.ERROR);
      default ->
          lexer.accept('(') ? new Node.Call(word, listUpTo(')')) : new Node.Reference(word, false);
    };
  }

  private List<Node> listUpTo(char close) {
    List<Node> items = new ArrayList<>();
    if (!lexer.accept(close)) {
      do {
        items.add(conditional());
      } while (lexer.accept(','));
      lexer.expect(close);
    }
    return items;
  }

  private Node nestedAd() {
    List<Node.Attribute> attributes = new ArrayList<>();
    while (atAttribute()) {
      String name = lexer.name();
      lexer.expect('=');
      attributes.add(new Node.Attribute(name, conditional()));
      endAttribute();
    }
    return new Node.Ad(attributes);
  }

  private void countOperand() {
    if (++operands > Limits.EXPRESSION_OPERANDS) {
      throw lexer.overLimit(Limits.EXPRESSION_OPERANDS, "operands in one expression");
    }
  }

  private void descend() {
    if (++depth > Limits.EXPRESSION_DEPTH) {
      throw lexer.overLimit(Limits.EXPRESSION_DEPTH, "levels of nesting");
    }
  }
}
