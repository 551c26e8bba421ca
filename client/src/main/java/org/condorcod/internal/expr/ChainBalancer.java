package org.condorcod.internal.expr;

import java.util.ArrayList;
import java.util.List;

/**
 * Adds parentheses to long chains of {@code ||} and {@code &&}. HTCondor turns a flat chain into a
 * tree that is as deep as the chain is long, and a deep tree overflows its stack.
 *
 * <p>The value does not change, because the operands keep their order. However they are grouped,
 * the first that is an error or decides the result wins, and otherwise any undefined one does.
 */
public final class ChainBalancer {
  /** A chain of up to this many operands is sent as it was written. */
  private static final int LONGEST_FLAT = 64;

  private static final int GROUP_SIZE = 16;

  private ChainBalancer() {}

  /** The same expression, with every long chain in it balanced. */
  public static Node balance(Node node) {
    if (node instanceof Node.Chain chain) {
      return chain(chain);
    } else if (node instanceof Node.Group group) {
      return new Node.Group(balance(group.inner()));
    } else if (node instanceof Node.Unary unary) {
      return new Node.Unary(unary.sign(), balance(unary.operand()));
    } else if (node instanceof Node.Select select) {
      return new Node.Select(balance(select.ad()), select.name());
    } else if (node instanceof Node.Subscript subscript) {
      return new Node.Subscript(balance(subscript.container()), balance(subscript.index()));
    } else if (node instanceof Node.Conditional choice) {
      return new Node.Conditional(
          balance(choice.condition()), balance(choice.then()), balance(choice.otherwise()));
    } else if (node instanceof Node.Call call) {
      return new Node.Call(call.function(), each(call.arguments()));
    } else if (node instanceof Node.Items items) {
      return new Node.Items(each(items.items()));
    } else if (node instanceof Node.Ad ad) {
      List<Node.Attribute> attributes = new ArrayList<>();
      for (Node.Attribute attribute : ad.attributes()) {
        attributes.add(new Node.Attribute(attribute.name(), balance(attribute.value())));
      }
      return new Node.Ad(attributes);
    }
    return node;
  }

  private static List<Node> each(List<Node> nodes) {
    List<Node> balanced = new ArrayList<>(nodes.size());
    for (Node node : nodes) {
      balanced.add(balance(node));
    }
    return balanced;
  }

  /** Each operator of a chain binds no more tightly than the one before, so || comes last. */
  private static Node chain(Node.Chain chain) {
    boolean mayGroup = chain.steps().size() >= LONGEST_FLAT && !hasBareOrElse(chain);
    Node first = balance(chain.first());
    List<Node.Step> steps = new ArrayList<>();
    for (Node.Step step : chain.steps()) {
      if (mayGroup && !steps.isEmpty() && startsLogicalRun(steps.get(steps.size() - 1), step)) {
        first = grouped(first, steps);
        steps = new ArrayList<>();
      }
      steps.add(new Node.Step(step.operator(), balance(step.operand())));
    }
    return mayGroup ? grouped(first, steps) : new Node.Chain(first, steps);
  }

  private static boolean startsLogicalRun(Node.Step before, Node.Step step) {
    return isLogical(step.operator()) && step.operator() != before.operator();
  }

  private static boolean isLogical(Operator operator) {
    return operator == Operator.OR || operator == Operator.AND;
  }

  private static Node grouped(Node first, List<Node.Step> steps) {
    Operator operator = steps.get(0).operator();
    if (!isLogical(operator) || steps.size() < LONGEST_FLAT) {
      return new Node.Chain(first, steps);
    }
    List<Node> operands = new ArrayList<>(List.of(first));
    for (Node.Step step : steps) {
      operands.add(step.operand());
    }
    while (operands.size() > GROUP_SIZE) {
      List<Node> groups = new ArrayList<>();
      for (int from = 0; from < operands.size(); from += GROUP_SIZE) {
        List<Node> group = operands.subList(from, Math.min(from + GROUP_SIZE, operands.size()));
        groups.add(group.size() == 1 ? group.get(0) : new Node.Group(joined(group, operator)));
      }
      operands = groups;
    }
    return joined(operands, operator);
  }

  private static Node joined(List<Node> operands, Operator operator) {
    List<Node.Step> steps = new ArrayList<>();
    for (Node operand : operands.subList(1, operands.size())) {
      steps.add(new Node.Step(operator, operand));
    }
    return new Node.Chain(operands.get(0), steps);
  }

  /**
   * HTCondor 23 binds {@code ?:} more loosely than ||, so parentheses would change its operands.
   */
  private static boolean hasBareOrElse(Node node) {
    if (node instanceof Node.Chain chain) {
      for (Node.Step step : chain.steps()) {
        if (step.operator() == Operator.OR_ELSE || hasBareOrElse(step.operand())) {
          return true;
        }
      }
      return hasBareOrElse(chain.first());
    }
    return node instanceof Node.Unary unary && hasBareOrElse(unary.operand());
  }
}
