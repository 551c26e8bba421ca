package org.condorcod.stub.internal.startd;

/** A startd's "no". Programs match on its words, so they are those of the real one. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;

  final String result;

  private Refusal(String result, String words) {
    super(words, null, false, false);
    this.result = result;
  }

  static Refusal failure(String words) {
    return new Refusal("Failure", words);
  }

  static Refusal notAuthorized(String words) {
    return new Refusal("NotAuthorized", words);
  }

  static Refusal invalidRequest(String words) {
    return new Refusal("InvalidRequest", words);
  }

  static Refusal invalidState(String words) {
    return new Refusal("InvalidState", words);
  }
}
