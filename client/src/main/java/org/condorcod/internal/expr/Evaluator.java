package org.condorcod.internal.expr;

import static org.condorcod.internal.expr.Value.Absent.ERROR;
import static org.condorcod.internal.expr.Value.Absent.UNDEFINED;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.condorcod.error.CodException;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions by HTCondor's rules, as in a match between two ads. */
public final class Evaluator {
  /** A parsed character takes far more memory than a character of a string. */
  private static final int PARSING_COST = 2;

  private final Budget budget = new Budget();
  private final Scope my;
  private final Scope target;

  private Evaluator(
      Function<String, @Nullable String> my, Function<String, @Nullable String> target) {
    this.my = new Scope(name -> parseIfAny(my.apply(name)), null);
    this.target = new Scope(name -> parseIfAny(target.apply(name)), null);
  }

  /**
   * The expression's value in the ad {@code my}. Each function gives the text of the attribute of
   * that name, ignoring case, or null. A bare name is looked up in {@code my}, then in {@code
   * target}.
   *
   * <p>As in HTCondor, this does not fail. The value is ERROR for malformed text, an unknown
   * function, an attribute that refers to itself, and an evaluation that goes past its limits.
   */
  public static Value evaluate(
      String expression,
      Function<String, @Nullable String> my,
      Function<String, @Nullable String> target) {
    Evaluator evaluator = new Evaluator(my, target);
    try {
      return evaluator.value(evaluator.parse(Source.expression(expression)), evaluator.my);
    } catch (Budget.Exhausted e) {
      return ERROR;
    }
  }

  private @Nullable Node parseIfAny(@Nullable String text) {
    return text == null ? null : parse(Source.expression(text));
  }

  private Node parse(Source source) {
    budget.spend((long) PARSING_COST * source.text().length());
    try {
      return Parser.value(source);
    } catch (CodException malformed) {
      budget.spend(1000);
      return new Node.Literal(ERROR);
    }
  }

  private Value value(Node node, Scope scope) {
    budget.descend();
    Value value = compute(node, scope);
    budget.ascend();
    return value;
  }

  private Value compute(Node node, Scope scope) {
    if (node instanceof Node.Literal literal) {
      return literal.value();
    } else if (node instanceof Node.Group group) {
      return value(group.inner(), scope);
    } else if (node instanceof Node.Reference reference) {
      return reference(reference, scope);
    } else if (node instanceof Node.Select select) {
      Scope named = namedScope(select.ad(), scope);
      return named == null
          ? select(value(select.ad(), scope), select.name())
          : orUndefined(named.find(select.name()));
    } else if (node instanceof Node.Subscript subscript) {
      Scope named = namedScope(subscript.container(), scope);
      Value index = budget.handle(value(subscript.index(), scope));
      return named != null && index instanceof Value.Text name
          ? orUndefined(named.find(name.value()))
          : Operations.subscript(value(subscript.container(), scope), index);
    } else if (node instanceof Node.Unary unary) {
      return Operations.unary(unary.sign(), value(unary.operand(), scope));
    } else if (node instanceof Node.Chain chain) {
      return chain(chain, scope);
    } else if (node instanceof Node.Conditional choice) {
      return choose(choice.condition(), choice.then(), choice.otherwise(), scope);
    } else if (node instanceof Node.Call call) {
      return call(Names.key(call.function()), call.arguments(), scope);
    } else if (node instanceof Node.Items items) {
      return new Value.Items(values(items.items(), scope));
    }
    return nestedAd((Node.Ad) node, scope);
  }

  private Value reference(Node.Reference reference, Scope scope) {
    if (reference.absolute()) {
      return orUndefined(scope.outermost().find(reference.name()));
    }
    Value value = scope.find(reference.name());
    if (value == null && reference.name().equalsIgnoreCase("CurrentTime")) {
      return Functions.call("time", List.of(), budget);
    }
    boolean tryOtherSide = value == null && scope.outer == null; // not from a nested ad
    return orUndefined(tryOtherSide ? otherSide(scope).find(reference.name()) : value);
  }

  private @Nullable Scope namedScope(Node node, Scope scope) {
    return switch (node instanceof Node.Reference reference ? Names.key(reference.name()) : "") {
      case "my", "self" -> scope;
      case "target", "other" -> otherSide(scope);
      default -> null;
    };
  }

  private Scope otherSide(Scope scope) {
    return scope.outermost() == my ? target : my;
  }

  private Value select(Value from, String name) {
    budget.spend(name.length());
    if (from instanceof Value.Items items) {
      budget.descend();
      List<Value> selected = items.values().stream().map(item -> select(item, name)).toList();
      budget.ascend();
      return new Value.Items(selected);
    }
    return Operations.subscript(from, new Value.Text(name));
  }

  private Value chain(Node.Chain chain, Scope scope) {
    Value left = value(chain.first(), scope);
    for (Node.Step step : chain.steps()) {
      budget.spend(1);
      Value right = Operations.decides(step.operator(), left) ? left : value(step.operand(), scope);
      left = Operations.binary(step.operator(), budget.handle(left), budget.handle(right));
    }
    return left;
  }

  private Value choose(Node condition, Node then, Node otherwise, Scope scope) {
    Value truth = Operations.truth(value(condition, scope));
    return truth instanceof Value.Absent ? truth : value(truth.isTrue() ? then : otherwise, scope);
  }

  private Value call(String function, List<Node> arguments, Scope scope) {
    if (function.equals("ifthenelse") && arguments.size() == 3) {
      return choose(arguments.get(0), arguments.get(1), arguments.get(2), scope);
    }
    List<Value> values = values(arguments, scope);
    values.forEach(budget::handle);
    if (function.equals("eval") && values.size() == 1) {
      return Conversions.text(values.get(0)) instanceof Value.Text text
          ? value(parse(new Source(text.value(), "eval", 0, true)), scope)
          : ERROR;
    }
    return Functions.call(function, values, budget);
  }

  private List<Value> values(List<Node> nodes, Scope scope) {
    List<Value> values = new ArrayList<>(nodes.size());
    for (Node node : nodes) {
      values.add(value(node, scope));
    }
    return values;
  }

  private Value nestedAd(Node.Ad ad, Scope outer) {
    Map<String, Node> nodes = new LinkedHashMap<>();
    ad.attributes().forEach(attribute -> nodes.put(Names.key(attribute.name()), attribute.value()));
    Scope scope = new Scope(name -> nodes.get(Names.key(name)), outer);
    Map<String, Value> values = new LinkedHashMap<>();
    nodes.keySet().forEach(name -> values.put(name, orUndefined(scope.find(name))));
    return new Value.Ad(values);
  }

  private static Value orUndefined(@Nullable Value value) {
    return value == null ? UNDEFINED : value;
  }

  /** An ad under evaluation, in which each attribute is evaluated at most once. */
  private final class Scope {
    private final Function<String, @Nullable Node> attributes;
    private final @Nullable Scope outer;
    private final Map<String, Value> known = new HashMap<>();

    Scope(Function<String, @Nullable Node> attributes, @Nullable Scope outer) {
      this.attributes = attributes;
      this.outer = outer;
    }

    Scope outermost() {
      return outer == null ? this : outer.outermost();
    }

    @Nullable Value find(String name) {
      budget.spend(name.length());
      String key = Names.key(name);
      Value value = known.get(key);
      if (value != null) {
        return value;
      }
      Node node = attributes.apply(name);
      if (node == null) {
        return outer == null ? null : outer.find(name);
      }
      known.put(key, ERROR); // what the attribute finds if it refers to itself
      value = value(node, this);
      known.put(key, value);
      return value;
    }
  }
}
