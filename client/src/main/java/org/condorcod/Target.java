package org.condorcod;

import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.startd.TargetSpec;
import org.jspecify.annotations.Nullable;

/** Where to look for slots or claims: one startd, or a whole pool. Immutable. */
public final class Target {
  private final TargetSpec spec;

  Target(TargetSpec spec) {
    this.spec = spec;
  }

  /** This machine's startd, by its address file, or else by the pool's collector. */
  public static Target local() {
    return new Target(TargetSpec.of(TargetSpec.Kind.LOCAL, ""));
  }

  /** This machine's startd if it has one; otherwise, as on a submit node, the configured pool. */
  public static Target nearest() {
    return new Target(TargetSpec.of(TargetSpec.Kind.NEAREST, ""));
  }

  /** The startd at this address. Without {@code sock=}, the startd behind that shared port. */
  public static Target address(DaemonAddress address) {
    return new Target(TargetSpec.at(address));
  }

  /** A host's startd, or one slot of it: {@code host}, {@code slot2@host}, or any slot's Name. */
  public static Target name(String name) {
    return new Target(TargetSpec.of(TargetSpec.Kind.NAME, notBlank(name, "The startd's name")));
  }

  /**
   * Every startd of the configured pool. A request for one claim goes to this machine's startd if
   * that is in the pool and has a matching slot.
   */
  public static Target pool() {
    return new Target(TargetSpec.of(TargetSpec.Kind.POOL, ""));
  }

  /**
   * This target, looked up in another pool than the configured one.
   *
   * @param collectors {@code host[:port]}, or several with commas between, tried in turn
   */
  public Target inPool(String collectors) {
    Optional<String> pool = Optional.of(notBlank(collectors, "The pool's collector"));
    return new Target(new TargetSpec(spec.kind(), spec.text(), pool));
  }

  /** The address that was given to {@link #address(DaemonAddress)}. */
  public Optional<DaemonAddress> startdAddress() {
    return textOf(TargetSpec.Kind.ADDRESS).map(DaemonAddress::parse);
  }

  /** The name that was given to {@link #name(String)}. */
  public Optional<String> startdName() {
    return textOf(TargetSpec.Kind.NAME);
  }

  /** Whether this target was made by {@link #pool()}. */
  public boolean isPool() {
    return spec.isPool();
  }

  /** The collectors that were given to {@link #inPool}. */
  public Optional<String> collectors() {
    return spec.collectors();
  }

  TargetSpec spec() {
    return spec;
  }

  private Optional<String> textOf(TargetSpec.Kind kind) {
    return spec.kind() == kind ? Optional.of(spec.text()) : Optional.empty();
  }

  private static String notBlank(String text, String what) {
    if (text.isBlank()) {
      throw new CodException(Reason.INVALID_ADDRESS, what + " is empty. Give a host name.");
    }
    return text.strip();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Target target && spec.equals(target.spec);
  }

  @Override
  public int hashCode() {
    return spec.hashCode();
  }

  @Override
  public String toString() {
    return spec.toString();
  }
}
