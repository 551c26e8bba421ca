package org.condorcod.internal.expr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.condorcod.internal.expr.Value.Absent.ERROR;
import static org.condorcod.internal.expr.Value.Absent.UNDEFINED;

import java.time.Instant;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.condorcod.internal.expr.Value.Bool;
import org.condorcod.internal.expr.Value.Int;
import org.condorcod.internal.expr.Value.Items;
import org.condorcod.internal.expr.Value.Real;
import org.condorcod.internal.expr.Value.Text;
import org.jspecify.annotations.Nullable;

/** The functions that Requirements commonly use (classad/fnCall.cpp). Any other is ERROR. */
final class Functions {
  private Functions() {}

  /** Calls the function of that lower-case name. */
  static Value call(String name, List<Value> arguments, Budget budget) {
    Value result =
        switch (arguments.size()) {
          case 0 -> name.equals("time") ? new Int(Instant.now().getEpochSecond()) : null;
          case 1 -> call(name, arguments.get(0));
          case 2 -> call(name, arguments.get(0), arguments.get(1), budget);
          default -> null;
        };
    return result == null ? TextFunctions.call(name, arguments, budget) : result;
  }

  private static @Nullable Value call(String name, Value value) {
    return switch (name) {
      case "isundefined" -> new Bool(value == UNDEFINED);
      case "iserror" -> new Bool(value == ERROR);
      case "isboolean" -> new Bool(value instanceof Bool);
      case "isinteger" -> new Bool(value instanceof Int);
      case "isreal" -> new Bool(value instanceof Real);
      case "isstring" -> new Bool(value instanceof Text);
      case "islist" -> new Bool(value instanceof Items);
      case "isclassad" -> new Bool(value instanceof Value.Ad);
      case "int" -> Conversions.integer(value);
      case "real" -> Conversions.real(value);
      case "bool" -> Conversions.bool(value);
      case "string" -> Conversions.text(value);
      case "floor" -> round(value, Math::floor);
      case "ceil", "ceiling" -> round(value, Math::ceil);
      case "round" -> round(value, Math::rint);
      case "size" -> size(value);
      case "sum", "avg", "min", "max" ->
          value instanceof Items items ? summary(name, items) : Conversions.absent(value);
      default -> null;
    };
  }

  private static @Nullable Value call(String name, Value first, Value second, Budget budget) {
    return switch (name) {
      case "member" ->
          first instanceof Value.Absent && second != UNDEFINED
              ? first
              : member(Operator.EQUAL, first, second, budget);
      case "identicalmember" -> member(Operator.IS, first, second, budget);
      case "pow" -> power(first, second);
      default -> null;
    };
  }

  private static Value round(Value value, DoubleUnaryOperator how) {
    if (value instanceof Int) {
      return value;
    }
    return Conversions.real(value) instanceof Real real
        ? new Int((long) how.applyAsDouble(real.value()))
        : ERROR;
  }

  private static Value size(Value value) {
    if (value instanceof Text text) {
      return new Int(text.value().getBytes(UTF_8).length);
    } else if (value instanceof Items items) {
      return new Int(items.values().size());
    }
    return value instanceof Value.Ad ad ? new Int(ad.values().size()) : Conversions.absent(value);
  }

  private static Value summary(String name, Items items) {
    List<Value> numbers = items.values().stream().filter(item -> item != UNDEFINED).toList();
    if (!numbers.stream().allMatch(Operations::isNumber)) {
      return ERROR;
    }
    BinaryOperator<Value> combine =
        switch (name) {
          case "min" -> (a, b) -> Operations.binary(Operator.LESS, b, a).isTrue() ? b : a;
          case "max" -> (a, b) -> Operations.binary(Operator.GREATER, b, a).isTrue() ? b : a;
          default -> (a, b) -> Operations.binary(Operator.ADD, a, b);
        };
    Value result =
        numbers.stream().reduce(combine).orElse(name.equals("sum") ? new Int(0) : UNDEFINED);
    if (name.equals("avg")) {
      return Operations.binary(Operator.DIVIDE, result, new Real(numbers.size()));
    } else if (numbers.stream().anyMatch(Real.class::isInstance)) {
      return Conversions.real(result);
    }
    return numbers.size() > 1 ? Conversions.integer(result) : result;
  }

  private static Value member(Operator same, Value wanted, Value list, Budget budget) {
    if (!(list instanceof Items items)) {
      return Conversions.absent(list);
    } else if (wanted instanceof Items || wanted instanceof Value.Ad) {
      return ERROR;
    }
    return new Bool(
        items.values().stream()
            .anyMatch(item -> Operations.binary(same, item, budget.handle(wanted)).isTrue()));
  }

  private static Value power(Value base, Value exponent) {
    if (!(Conversions.real(base) instanceof Real x
        && Conversions.real(exponent) instanceof Real y)) {
      return ERROR;
    }
    double power = Math.pow(x.value(), y.value());
    return base instanceof Int && exponent instanceof Int whole && whole.value() >= 0
        ? new Int((long) power)
        : new Real(power);
  }
}
