package org.condorcod.internal.expr;

import java.util.List;
import java.util.Map;

/** What an expression evaluates to. */
public sealed interface Value {
  /** Whether Requirements with this value are met: it is true, or a number other than zero. */
  default boolean isTrue() {
    return (this instanceof Bool bool && bool.value())
        || (this instanceof Int integer && integer.value() != 0)
        || (this instanceof Real real && real.value() != 0);
  }

  /** The two values that stand for no value. */
  enum Absent implements Value {
    /** The value of a missing attribute, and of most operations on one. */
    UNDEFINED,
    /** The value of an operation that makes no sense. */
    ERROR
  }

  /** True or false. */
  record Bool(boolean value) implements Value {}

  /** A 64-bit integer. */
  record Int(long value) implements Value {}

  /** A floating-point number. */
  record Real(double value) implements Value {}

  /** A string. */
  record Text(String value) implements Value {}

  /** A list. */
  record Items(List<Value> values) implements Value {}

  /** A nested ad, by lower-case name. */
  record Ad(Map<String, Value> values) implements Value {}
}
