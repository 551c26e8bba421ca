package org.condorcod.internal.expr;

import static org.condorcod.internal.expr.Value.Absent.ERROR;
import static org.condorcod.internal.expr.Value.Absent.UNDEFINED;

import org.condorcod.internal.expr.Value.Absent;
import org.condorcod.internal.expr.Value.Bool;
import org.condorcod.internal.expr.Value.Int;
import org.condorcod.internal.expr.Value.Real;
import org.condorcod.internal.expr.Value.Text;

/** What the operators do to values (classad/operators.cpp). */
final class Operations {
  private Operations() {}

  /** The value as a condition: a boolean, UNDEFINED or ERROR. */
  static Value truth(Value value) {
    return isNumber(value) ? new Bool(value.isTrue()) : value == UNDEFINED ? UNDEFINED : ERROR;
  }

  /** Whether the right operand is not needed. */
  static boolean decides(Operator operator, Value left) {
    return switch (operator) {
      case OR -> left.isTrue();
      case AND -> isNumber(left) && !left.isTrue();
      case OR_ELSE -> left != UNDEFINED;
      default -> false;
    };
  }

  static Value unary(char sign, Value operand) {
    if (operand instanceof Int integer && sign != '!') {
      long n = integer.value();
      return new Int(sign == '-' ? -n : sign == '~' ? ~n : n);
    } else if (operand instanceof Real real && (sign == '-' || sign == '+')) {
      return sign == '-' ? new Real(-real.value()) : real;
    } else if (isNumber(operand) && sign == '!') {
      return new Bool(!operand.isTrue());
    }
    return operand == UNDEFINED ? UNDEFINED : ERROR;
  }

  static Value binary(Operator operator, Value left, Value right) {
    return switch (operator) {
      case OR, AND -> logical(new Bool(operator == Operator.OR), truth(left), truth(right));
      case OR_ELSE -> left == UNDEFINED ? right : left;
      case IS -> identical(left, right);
      case IS_NOT -> unary('!', identical(left, right));
      default -> strict(operator, left, right);
    };
  }

  static Value subscript(Value container, Value index) {
    if (container instanceof Value.Ad ad && index instanceof Text name) {
      return ad.values().getOrDefault(Names.key(name.value()), UNDEFINED);
    } else if (container instanceof Value.Items items && index instanceof Int at) {
      boolean inside = at.value() >= 0 && at.value() < items.values().size();
      return inside ? items.values().get((int) at.value()) : ERROR;
    }
    return mismatch(container, index);
  }

  /** In arithmetic and comparisons a boolean counts as 0 or 1. */
  static boolean isNumber(Value value) {
    return value instanceof Int || value instanceof Real || value instanceof Bool;
  }

  /** From the left, the first ERROR or decisive value is the result. Both win over UNDEFINED. */
  private static Value logical(Bool decisive, Value left, Value right) {
    if (left == ERROR || left.equals(decisive)) {
      return left;
    }
    return left == UNDEFINED && right != ERROR && !right.equals(decisive) ? UNDEFINED : right;
  }

  private static Value identical(Value left, Value right) {
    if (left.getClass() != right.getClass()) {
      return new Bool(false);
    } else if (left instanceof Value.Items || left instanceof Value.Ad) {
      return ERROR;
    }
    return left instanceof Real
        ? strict(Operator.EQUAL, left, right)
        : new Bool(left.equals(right));
  }

  private static Value strict(Operator operator, Value left, Value right) {
    if (left instanceof Text a && right instanceof Text b) {
      int order = TextFunctions.lower(a.value()).compareTo(TextFunctions.lower(b.value()));
      return compare(operator, order, 0);
    } else if (!isNumber(left) || !isNumber(right)) {
      return mismatch(left, right);
    } else if (left instanceof Real || right instanceof Real) {
      return onReals(operator, Conversions.toDouble(left), Conversions.toDouble(right));
    }
    long a = Conversions.toLong(left);
    long b = Conversions.toLong(right);
    return switch (operator) {
      case ADD -> new Int(a + b);
      case SUBTRACT -> new Int(a - b);
      case MULTIPLY -> new Int(a * b);
      case DIVIDE ->
          b == 0 ? ERROR : new Int(a == Long.MIN_VALUE && b == -1 ? Long.MAX_VALUE : a / b);
      case REMAINDER -> b == 0 ? ERROR : new Int(a % b);
      case BIT_OR, BIT_XOR, BIT_AND, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
          left instanceof Int && right instanceof Int ? new Int(onBits(operator, a, b)) : ERROR;
      default -> compare(operator, Long.compare(a, b), 0);
    };
  }

  private static long onBits(Operator operator, long a, long b) {
    return switch (operator) {
      case BIT_OR -> a | b;
      case BIT_XOR -> a ^ b;
      case BIT_AND -> a & b;
      case SHIFT_LEFT -> a << b;
      case SHIFT_RIGHT -> a >> b;
      default -> a >>> b;
    };
  }

  private static Value onReals(Operator operator, double a, double b) {
    return switch (operator) {
      case ADD -> real(a + b);
      case SUBTRACT -> real(a - b);
      case MULTIPLY -> real(a * b);
      case DIVIDE -> real(a / b);
      default -> compare(operator, a, b);
    };
  }

  /** HTCondor takes positive infinity for an overflow, and allows negative infinity. */
  private static Value real(double result) {
    return result == Double.POSITIVE_INFINITY ? ERROR : new Real(result);
  }

  private static Value compare(Operator operator, double a, double b) {
    return switch (operator) {
      case EQUAL -> new Bool(a == b);
      case NOT_EQUAL -> new Bool(a != b);
      case LESS -> new Bool(a < b);
      case LESS_OR_EQUAL -> new Bool(a <= b);
      case GREATER -> new Bool(a > b);
      case GREATER_OR_EQUAL -> new Bool(a >= b);
      default -> ERROR;
    };
  }

  /** The result for operands that do not fit the operation. */
  static Absent mismatch(Value left, Value right) {
    boolean undefined = left == UNDEFINED || right == UNDEFINED;
    return undefined && left != ERROR && right != ERROR ? UNDEFINED : ERROR;
  }
}
