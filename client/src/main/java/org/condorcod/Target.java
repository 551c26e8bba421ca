package org.condorcod;

import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.jspecify.annotations.Nullable;

/** Where to look for slots or claims: one startd, or a whole pool. Immutable. */
public final class Target {
  enum Kind {
    LOCAL,
    ADDRESS,
    NAME,
    POOL
  }

  private final Kind kind;
  private final String text;
  private final @Nullable String collectors;

  private Target(Kind kind, String text, @Nullable String collectors) {
    this.kind = kind;
    this.text = text;
    this.collectors = collectors;
  }

  /** This machine's startd, by its address file, or else by the pool's collector. */
  public static Target local() {
    return new Target(Kind.LOCAL, "", null);
  }

  /** The startd at this address. Without {@code sock=}, the startd behind that shared port. */
  public static Target address(DaemonAddress address) {
    return new Target(Kind.ADDRESS, address.toString(), null);
  }

  /** A host's startd, or one slot of it: {@code host}, {@code slot2@host}, or any slot's Name. */
  public static Target name(String name) {
    return new Target(Kind.NAME, notBlank(name, "The startd's name"), null);
  }

  /**
   * Every startd of the configured pool. A request for one claim goes to this machine's startd if
   * that is in the pool and has a matching slot.
   */
  public static Target pool() {
    return new Target(Kind.POOL, "", null);
  }

  /**
   * This target, looked up in another pool than the configured one.
   *
   * @param collectors {@code host[:port]}, or several with commas between, tried in turn
   */
  public Target inPool(String collectors) {
    return new Target(kind, text, notBlank(collectors, "The pool's collector"));
  }

  Kind kind() {
    return kind;
  }

  /** The address or the name. */
  String text() {
    return text;
  }

  Optional<String> collectors() {
    return Optional.ofNullable(collectors);
  }

  private static String notBlank(String text, String what) {
    if (text.isBlank()) {
      throw new CodException(Reason.INVALID_ADDRESS, what + " is empty. Give a host name.");
    }
    return text.strip();
  }

  @Override
  public String toString() {
    String pool = collectors == null ? "the configured pool" : "pool " + collectors;
    return switch (kind) {
      case LOCAL -> "the local startd";
      case ADDRESS, NAME -> "startd " + text;
      case POOL -> pool;
    };
  }
}
