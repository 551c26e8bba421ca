package org.condorcod.stub.internal.startd;

/** Thrown where a real startd would die. The message is the last one in its log. */
public final class Crash extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Crash(String message) {
    super(message);
  }
}
