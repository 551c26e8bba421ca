package org.condorcod;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.classad.Expr;
import org.condorcod.internal.pool.RequestSpec;
import org.jspecify.annotations.Nullable;

/** What to claim, where, and for how long. Immutable: each method returns a changed copy. */
public final class ClaimRequest {
  private final RequestSpec spec;

  private ClaimRequest(RequestSpec spec) {
    this.spec = spec;
  }

  /** Any slot of the target, with no lease: the claim lasts until it is released. */
  public static ClaimRequest on(Target target) {
    return new ClaimRequest(RequestSpec.on(target.spec()));
  }

  /** Only a slot whose ad makes this expression true, as well as any given before. */
  public ClaimRequest requiring(Expr expression) {
    return new ClaimRequest(spec.requiring(expression));
  }

  /**
   * Ends the claim once it has not been renewed for this long, in whole seconds. {@link
   * Claim#activate} says when that ends the claim's job too.
   */
  public ClaimRequest withLease(Duration length) {
    return new ClaimRequest(spec.withLease(length));
  }

  /** Where the claim is requested. */
  public Target target() {
    return new Target(spec.target());
  }

  /** All that was given to {@link #requiring}, joined by {@code &&}. */
  public Optional<Expr> requirements() {
    return spec.requirements();
  }

  /** The lease, if the request has one. */
  public Optional<Duration> lease() {
    return spec.lease();
  }

  RequestSpec spec() {
    return spec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClaimRequest request && spec.equals(request.spec);
  }

  @Override
  public int hashCode() {
    return spec.hashCode();
  }

  @Override
  public String toString() {
    return "ClaimRequest["
        + target()
        + requirements().map(expression -> ", requiring " + expression).orElse("")
        + lease().map(length -> ", lease " + length.toSeconds() + " s").orElse("")
        + "]";
  }
}
