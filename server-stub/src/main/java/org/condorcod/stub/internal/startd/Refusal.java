package org.condorcod.stub.internal.startd;

/** A startd's refusal. Programs match on its message, so that is the real startd's. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;

  final String result;

  private Refusal(String result, String message) {
    super(message, null, false, false);
    this.result = result;
  }

  static Refusal failure(String message) {
    return new Refusal("Failure", message);
  }

  static Refusal notAuthorized(String message) {
    return new Refusal("NotAuthorized", message);
  }

  static Refusal invalidRequest(String message) {
    return new Refusal("InvalidRequest", message);
  }

  static Refusal invalidState(String message) {
    return new Refusal("InvalidState", message);
  }
}
