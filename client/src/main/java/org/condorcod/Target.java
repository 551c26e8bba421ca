package org.condorcod;

import java.util.Objects;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.jspecify.annotations.Nullable;

/** Where to look for slots or claims: one startd, or a whole pool. Immutable. */
public final class Target {
  private enum Kind {
    LOCAL,
    NEAREST,
    ADDRESS,
    NAME,
    POOL
  }

  private final Kind kind;

  /** The address or the name; empty for the other kinds. */
  private final String text;

  private final Optional<String> collectors;

  private Target(Kind kind, String text) {
    this(kind, text, Optional.empty());
  }

  private Target(Kind kind, String text, Optional<String> collectors) {
    this.kind = kind;
    this.text = text;
    this.collectors = collectors;
  }

  /** This machine's startd, by its address file, or else by the pool's collector. */
  public static Target local() {
    return new Target(Kind.LOCAL, "");
  }

  /** This machine's startd if it has one; otherwise, as on a submit node, the configured pool. */
  public static Target nearest() {
    return new Target(Kind.NEAREST, "");
  }

  /** The startd at this address. Without {@code sock=}, the startd behind that shared port. */
  public static Target address(DaemonAddress address) {
    return new Target(Kind.ADDRESS, address.toString());
  }

  /** A host's startd, or one slot of it: {@code host}, {@code slot2@host}, or any slot's Name. */
  public static Target name(String name) {
    return new Target(Kind.NAME, notBlank(name, "The startd's name"));
  }

  /**
   * Every startd of the configured pool. A request for one claim goes to this machine's startd if
   * that is in the pool and has a matching slot, unless the request has a rank, several cores or
   * {@link ClaimRequest#freeOnly()}.
   */
  public static Target pool() {
    return new Target(Kind.POOL, "");
  }

  /**
   * This target, looked up in another pool than the configured one.
   *
   * @param collectors {@code host[:port]}, or several with commas between, tried in turn
   */
  public Target inPool(String collectors) {
    Optional<String> pool = Optional.of(notBlank(collectors, "The pool's collector"));
    return new Target(kind, text, pool);
  }

  /** The address that was given to {@link #address(DaemonAddress)}. */
  public Optional<DaemonAddress> startdAddress() {
    return textOf(Kind.ADDRESS).map(DaemonAddress::parse);
  }

  /** The name that was given to {@link #name(String)}. */
  public Optional<String> startdName() {
    return textOf(Kind.NAME);
  }

  /** Whether this target was made by {@link #pool()}. */
  public boolean isPool() {
    return kind == Kind.POOL;
  }

  /** Whether this target was made by {@link #nearest()}. */
  public boolean isNearest() {
    return kind == Kind.NEAREST;
  }

  /** The collectors that were given to {@link #inPool}. */
  public Optional<String> collectors() {
    return collectors;
  }

  private Optional<String> textOf(Kind wanted) {
    return kind == wanted ? Optional.of(text) : Optional.empty();
  }

  private static String notBlank(String text, String what) {
    if (text.isBlank()) {
      throw new CodException(Reason.INVALID_ADDRESS, what + " is empty. Give a host name.");
    }
    return text.strip();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Target target
        && kind == target.kind
        && text.equals(target.text)
        && collectors.equals(target.collectors);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, text, collectors);
  }

  @Override
  public String toString() {
    String pool = collectors.map("pool "::concat).orElse("the configured pool");
    return switch (kind) {
      case LOCAL -> "the local startd";
      case NEAREST -> "the local startd or " + pool;
      case ADDRESS, NAME -> "startd " + text;
      case POOL -> pool;
    };
  }
}
