package org.condorcod.internal.expr;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Refuses, with LIMIT_EXCEEDED, an expression that could overflow a daemon's stack or keep it busy.
 *
 * <p>A daemon uses one level of its stack for each operator, also in a flat chain. The levels add
 * up when one attribute refers to another. HTCondor 23 evaluates an attribute again each time that
 * it is named, and follows a circular reference 400 times. DaemonLimitsIT has the measurements.
 */
public final class DaemonLoadCheck {
  /** The name for messages, or empty for an expression that is in no ad. */
  private final String attributeName;

  private DaemonLoadCheck(String attributeName) {
    this.attributeName = attributeName;
  }

  /** Checks an expression that is in no ad. */
  public static void check(Node expression) {
    new DaemonLoadCheck("").walk(expression, 0, new Load(new Scope(null), 0));
  }

  /** Checks the attributes of one ad, which may refer to each other. */
  public static void check(List<Node.Attribute> attributes) {
    Scope ad = new Scope(null).with(attributes);
    for (Node.Attribute attribute : attributes) {
      new DaemonLoadCheck(attribute.name()).follow(attribute.name(), ad, -1, new Load(ad, 0));
    }
  }

  /** Adds a node, which is {@code level} levels below the top of its attribute, to the load. */
  private void walk(Node node, int level, Load load) {
    add(load, level, 1);
    if (node instanceof Node.Chain chain) {
      int below = level + chain.steps().size();
      walk(chain.first(), below, load);
      for (Node.Step step : chain.steps()) {
        walk(step.operand(), below--, load);
      }
    } else if (node instanceof Node.Reference reference) {
      follow(reference.name(), reference.absolute() ? load.scope.top() : load.scope, level, load);
    } else if (node instanceof Node.Select select) {
      walk(select.ad(), level + 1, load);
      follow(select.name(), namedScope(select.ad(), load.scope), level, load);
    } else if (node instanceof Node.Subscript subscript) {
      walkEach(List.of(subscript.container(), subscript.index()), level + 1, load);
      if (Literals.valueOf(subscript.index()) instanceof Value.Text name) {
        follow(name.value(), namedScope(subscript.container(), load.scope), level, load);
      }
    } else if (node instanceof Node.Group group) {
      walk(group.inner(), level + 1, load);
    } else if (node instanceof Node.Unary unary) {
      walk(unary.operand(), level + 1, load);
    } else if (node instanceof Node.Conditional choice) {
      walkEach(List.of(choice.condition(), choice.then(), choice.otherwise()), level + 1, load);
    } else if (node instanceof Node.Items items) {
      walkEach(items.items(), level + 1, load);
    } else if (node instanceof Node.Call call) {
      walkEach(call.arguments(), level + 1, load);
      walkEvaluatedText(call, level + 1, load);
    } else if (node instanceof Node.Ad ad) {
      Scope inner = new Scope(load.scope).with(ad.attributes());
      for (Node.Attribute attribute : ad.attributes()) {
        follow(attribute.name(), inner, level, load);
      }
    }
  }

  private void walkEach(List<Node> nodes, int level, Load load) {
    for (Node node : nodes) {
      walk(node, level, load);
    }
  }

  /** The daemon parses the argument of eval. We can see it only if it is a constant. */
  private void walkEvaluatedText(Node.Call call, int level, Load load) {
    if (call.function().equalsIgnoreCase("eval")
        && call.arguments().size() == 1
        && Literals.valueOf(call.arguments().get(0)) instanceof Value.Text text) {
      try {
        walk(Parser.expression(new Source(text.value(), "eval's text", 0, true)), level, load);
      } catch (CodException e) {
        if (e.reason() == Reason.LIMIT_EXCEEDED) { // Malformed text just evaluates to error.
          throw e;
        }
      }
    }
  }

  private static @Nullable Scope namedScope(Node node, Scope scope) {
    return switch (node instanceof Node.Reference reference ? Names.key(reference.name()) : "") {
      case "my", "self" -> scope;
      case "parent" -> scope.outer;
      case "root", "toplevel" -> scope.top();
      default -> null;
    };
  }

  /** Adds the load of the attribute with that name, if the ad has one. */
  private void follow(String name, @Nullable Scope from, int level, Load load) {
    String key = Names.key(name);
    for (Scope scope = from; scope != null; scope = scope.outer) {
      Node value = scope.values.get(key);
      if (value != null) {
        Load named = scope.loads.get(key);
        if (named == null) {
          named = new Load(scope, load.start + level + 1);
          scope.loads.put(key, named);
          walk(value, 0, named);
          named.complete = true;
        }
        load.circular |= named.circular || !named.complete;
        if ((named.circular || !named.complete) && level > Limits.CIRCULAR_REFERENCE_DEPTH) {
          throw refusal(
              "uses "
                  + Source.excerpt(name)
                  + ", whose value depends on itself. This could crash the HTCondor daemon. Remove"
                  + " the circular reference, or write TARGET. before a name of the other ad.");
        }
        add(load, level + 1 + named.depth, named.steps);
        return;
      }
    }
  }

  private void add(Load load, int depth, long steps) {
    load.depth = Math.max(load.depth, depth);
    load.steps += steps;
    if (load.start + depth > Limits.DAEMON_DEPTH) {
      throw refusal(
          "is over the limit of "
              + Limits.DAEMON_DEPTH
              + " operations that depend on one another, as in a + b + c. Many more would crash the"
              + " HTCondor daemon. Group them with parentheses, or use a list, as in sum({a, b, c}).");
    } else if (load.steps > Limits.EVALUATION_STEPS) {
      throw refusal(
          "is over the limit of "
              + Limits.EVALUATION_STEPS
              + " steps of evaluation, and would block the HTCondor daemon. Make it simpler.");
    }
  }

  private CodException refusal(String problem) {
    String subject =
        attributeName.isEmpty()
            ? "The expression"
            : "The attribute " + Source.excerpt(attributeName);
    return new CodException(Reason.LIMIT_EXCEEDED, subject + " " + problem);
  }

  /** The attributes of one ad. */
  private static final class Scope {
    final @Nullable Scope outer;
    final Map<String, Node> values = new HashMap<>();
    final Map<String, Load> loads = new HashMap<>();

    Scope(@Nullable Scope outer) {
      this.outer = outer;
    }

    Scope with(List<Node.Attribute> attributes) {
      for (Node.Attribute attribute : attributes) {
        values.put(Names.key(attribute.name()), attribute.value());
      }
      return this;
    }

    Scope top() {
      return outer == null ? this : outer.top();
    }
  }

  /** What it takes to evaluate one attribute, with all that it refers to. */
  private static final class Load {
    final Scope scope;

    /** The levels above this attribute, where it was first reached. */
    final int start;

    int depth;
    long steps;
    boolean circular;
    boolean complete;

    Load(Scope scope, int start) {
      this.scope = scope;
      this.start = start;
    }
  }
}
