package org.condorcod.stub.internal.peek;

import org.condorcod.classad.ClassAd;

/** A starter's refusal. Programs match on its message, so that is the real starter's. */
public final class StarterRefusal extends Exception {
  private static final long serialVersionUID = 1L;

  private final boolean retry;

  private StarterRefusal(String message, boolean retry) {
    super(message, null, false, false);
    this.retry = retry;
  }

  /** The same request would fail again. */
  public static StarterRefusal lasting(String message) {
    return new StarterRefusal(message, false);
  }

  /** The same request may work later. */
  static StarterRefusal temporary(String message) {
    return new StarterRefusal(message, true);
  }

  /** The ad that tells the client. */
  public ClassAd reply() {
    ClassAd.Builder reply =
        ClassAd.builder().set("Result", false).set("ErrorString", String.valueOf(getMessage()));
    return (retry ? reply.set("Retry", true) : reply).build();
  }
}
