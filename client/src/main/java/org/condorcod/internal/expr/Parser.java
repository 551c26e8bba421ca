package org.condorcod.internal.expr;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;
import org.jspecify.annotations.Nullable;

/** Parses expressions and ads. Fails with INVALID_AD, or LIMIT_EXCEEDED. */
public final class Parser {
  static final String KEEP_ONE_AD =
      "Keep one ad, with nothing after it. Give condor_q or condor_history one job's id, such as"
          + " 12.0, and give condor_submit a file that queues one job.";

  /** Room above the limits for the clauses and parentheses that we add to a user's expression. */
  private static final int EXTRA_DEPTH = 20;

  private static final int EXTRA_OPERANDS = 1000;

  private final Lexer lexer;
  private int depth;
  private int operands;

  private Parser(Source source) {
    lexer = new Lexer(source);
    if (source.text().length() > Limits.AD_BYTES) {
      throw lexer.overLimit(Limits.AD_BYTES, "characters");
    }
  }

  /** One expression from a user, in the wire's syntax. */
  public static Node expression(String text) {
    return expression(Source.expression(text));
  }

  static Node expression(Source source) {
    return new Parser(source).whole();
  }

  /** The value of an attribute. It may be a user's largest expression, with our additions. */
  public static Node value(String text) {
    return value(Source.expression(text));
  }

  static Node value(Source source) {
    Parser parser = new Parser(source);
    parser.depth = -EXTRA_DEPTH;
    parser.operands = -EXTRA_OPERANDS;
    return parser.whole();
  }

  private Node whole() {
    Node node = conditional();
    end("an operator");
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
    Parser parser = new Parser(new Source(lines, name, 1, true));
    boolean inList = parser.lexer.accept('{'); // as condor_q -long:new prints it
    if (parser.lexer.accept('[')) {
      parser.bracketAd(inList, sink);
    } else {
      AdLines.parse(lines, name, sink);
    }
  }

  private void bracketAd(boolean inList, Sink sink) {
    while (atAttribute()) {
      Node.Attribute attribute = topAttribute();
      sink.accept(attribute.name(), attribute.value());
      endAttribute();
    }
    lexer.accept(inList ? ',' : ';');
    if (lexer.peek() == '[') {
      throw lexer.invalid("it holds more than one ad. " + KEEP_ONE_AD);
    }
    if (inList) {
      lexer.expect('}');
    }
    end("nothing after the ad's closing bracket");
  }

  /** The attribute on one line of an ad, or null if the line is a comment. */
  static Node.@Nullable Attribute line(Source source) {
    Parser parser = new Parser(source);
    if (parser.lexer.atEnd()) {
      return null;
    }
    Node.Attribute attribute = parser.topAttribute();
    parser.lexer.accept(';');
    parser.end("the end of the line");
    return attribute;
  }

  private Node.Attribute topAttribute() {
    if (!lexer.atName()) {
      throw lexer.atEnd() ? lexer.unexpected("']'") : notAnAttribute();
    }
    String name = lexer.name();
    if (!Names.isWord(name)) {
      throw lexer.invalid("an attribute's name must be letters, digits and _. Rename it.");
    }
    if (!lexer.accept('=')) {
      throw notAnAttribute();
    }
    operands = 0;
    return new Node.Attribute(name, conditional());
  }

  private CodException notAnAttribute() {
    return lexer.invalid("this is not of the form Name = value. Fix it, or begin it with #.");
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
          ? lexer.invalid("';' is missing before this. In brackets, each attribute ends with ';'.")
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
    if (lexer.accept('(')) {
      Node inner = conditional();
      lexer.expect(')');
      return new Node.Group(inner);
    }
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
