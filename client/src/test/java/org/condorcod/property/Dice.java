package org.condorcod.property;

import java.util.List;
import java.util.SplittableRandom;

/** The choices of one case, which depend on its seed alone. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int count) {
    return below(count) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  int pick(int... choices) {
    return choices[below(choices.length)];
  }

  String pick(String... choices) {
    return choices[below(choices.length)];
  }
}
