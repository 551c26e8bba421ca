package org.condorcod.internal.expr;

import org.condorcod.internal.text.Limits;

/** Limits the work of one evaluation. The size of each value counts, so it limits memory too. */
final class Budget {
  private long steps;
  private int depth;

  void spend(long cost) {
    steps += cost;
    if (steps > Limits.EVALUATION_STEPS) {
      throw new Exhausted();
    }
  }

  void descend() {
    spend(1);
    if (++depth > Limits.EVALUATION_DEPTH) {
      throw new Exhausted();
    }
  }

  void ascend() {
    depth--;
  }

  /** Counts one pass over the value. */
  Value handle(Value value) {
    if (value instanceof Value.Text text) {
      spend(text.value().length());
    } else if (value instanceof Value.Items items) {
      for (Value item : items.values()) {
        spend(1 + (item instanceof Value.Text text ? text.value().length() : 0));
      }
    }
    return value;
  }

  /** Ends the whole evaluation. */
  static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Exhausted() {
      super(null, null, false, false);
    }
  }
}
