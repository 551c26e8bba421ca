package org.condorcod.id;

/**
 * What is wrong with a part of an id or an address. The caller adds the advice. The text never
 * quotes the input: in a malformed id, any part may be the key.
 */
final class Malformed extends Exception {
  private static final long serialVersionUID = 1L;

  Malformed(String problem) {
    super(problem, null, false, false);
  }
}
